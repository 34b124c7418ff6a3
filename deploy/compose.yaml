# deploy/new-secrets && docker compose -f deploy/compose.yaml up --build --wait
name: kingas

x-confined: &confined
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  # Unlike Docker's default, this driver rotates its files.
  logging: {driver: local}

x-kingas: &kingas
  <<: *confined
  build: {context: .., dockerfile: deploy/Dockerfile}

x-node: &node
  <<: *kingas
  restart: unless-stopped
  stop_grace_period: 30s
  # Here and not in the image: before Compose 5.0.2, `up --wait` fails on a service that disables the image's check.
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/ready', timeout=3)"]
    interval: 5s
    timeout: 4s
    start_period: 30s
  environment:
    KINGAS_DATABASE_URL: &node-url postgresql://kingas_node:${NODE_PASSWORD:?run deploy/new-secrets}@postgres:5432/kingas
    KINGAS_REDIS_URL: redis://:${REDIS_PASSWORD:?run deploy/new-secrets}@redis:6379/0
    KINGAS_ADMIN_KEY: ${KINGAS_ADMIN_KEY:?run deploy/new-secrets}
    KINGAS_SIGNING_KEY: ${KINGAS_SIGNING_KEY:?run deploy/new-secrets}
    KINGAS_TRUSTED_PROXIES: &proxy-address 172.29.86.10
    KINGAS_REDIS_AT_START: optional
    # Passed on when .env sets them.
    KINGAS_OLD_SIGNING_KEY:
    KINGAS_MEMORY_MB:
    KINGAS_SIGNUP:
    KINGAS_CORS_ORIGINS:
    KINGAS_PUBLIC_URL:
    KINGAS_RATE_LIMIT:
    KINGAS_STREAMS_PER_CALLER:
    KINGAS_TABLES_PER_CALLER:
    KINGAS_ANALYSIS_PROCESSES:
    KINGAS_METRICS_NETWORKS:
    KINGAS_WEBHOOK_NETWORKS:
    KINGAS_LOG_LEVEL:
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_started}

services:
  postgres:
    image: postgres:17.6-bookworm
    restart: unless-stopped
    stop_grace_period: 60s
    shm_size: 256mb
    # A failed statement, or the detail of its error, could hold hidden cards, and so could a slow one's parameters.
    command:
      - postgres
      - --max_connections=200
      - --shared_buffers=256MB
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
      - --log_parameter_max_length=0
    environment:
      POSTGRES_USER: kingas
      POSTGRES_PASSWORD: ${OWNER_PASSWORD:?run deploy/new-secrets}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --data-checksums
      NODE_PASSWORD: ${NODE_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./postgres/node-role.sql:/docker-entrypoint-initdb.d/node-role.sql:ro
    healthcheck:
      # Over TCP, which stays closed until the first start's scripts have run.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=kingas]
      interval: 2s
      start_period: 60s

  redis:
    <<: *confined
    image: redis:8.2.2-alpine
    restart: unless-stopped
    user: redis
    command: [redis-server, --save, "", --appendonly, "no", --requirepass, "${REDIS_PASSWORD}"]

  migrate:
    <<: *kingas
    command: [migrate, --grant, kingas_node]
    environment:
      KINGAS_DATABASE_URL: postgresql://kingas:${OWNER_PASSWORD}@postgres:5432/kingas
    depends_on:
      postgres: {condition: service_healthy}

  node1: *node
  node2: *node

  # The nodes run the projections themselves whenever this is down.
  projector:
    <<: *kingas
    restart: unless-stopped
    command: [project]
    environment:
      KINGAS_DATABASE_URL: *node-url
      KINGAS_LOG_LEVEL:
    # It listens on no port. Each node's /health/ready and /metrics tell how the projections are doing.
    depends_on:
      migrate: {condition: service_completed_successfully}

  proxy:
    <<: *confined
    image: nginxinc/nginx-unprivileged:1.28.0-alpine
    restart: unless-stopped
    entrypoint: [nginx, -p, /tmp, -e, stderr, -c, /etc/kingas/nginx.conf]
    command: []
    ports: ["${PUBLISH:-127.0.0.1:8000}:8080"]
    volumes:
      - ./proxy/nginx.conf:/etc/kingas/nginx.conf:ro
      - ./proxy/listen.conf:/etc/kingas/listen.conf:ro
      - ./proxy/nodes-compose.conf:/etc/kingas/nodes.conf:ro
    networks:
      default: {ipv4_address: *proxy-address}
    depends_on:
      node1: {condition: service_healthy}
      node2: {condition: service_healthy}

networks:
  default:
    ipam:
      # The other containers draw from the upper half, so none can take the proxy's address.
      config: [{subnet: 172.29.86.0/24, ip_range: 172.29.86.128/25}]

volumes:
  postgres:
