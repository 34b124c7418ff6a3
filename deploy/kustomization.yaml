# deploy/new-secrets && kubectl apply -k deploy
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: kingas

resources:
  - kubernetes/namespace.yaml
  - kubernetes/postgres.yaml
  - kubernetes/redis.yaml
  - kubernetes/migrate.yaml
  - kubernetes/node.yaml
  - kubernetes/projector.yaml
  - kubernetes/proxy.yaml

images:
  # Set newName to where you pushed the image.
  - name: kingas
    newTag: 0.3.0

configMapGenerator:
  - name: kingas-settings
    literals:
      # Where players reach the server, such as https://club.example. Passkeys need it.
      - KINGAS_PUBLIC_URL=
      - KINGAS_REDIS_AT_START=optional
      - KINGAS_STANDBY=required
      # A network policy lets no pod but the proxy's and the monitoring namespace's reach a node.
      - KINGAS_TRUSTED_PROXIES=10.0.0.0/8,100.64.0.0/10,172.16.0.0/12,192.168.0.0/16,fc00::/7
      - KINGAS_METRICS_NETWORKS=10.0.0.0/8,100.64.0.0/10,172.16.0.0/12,192.168.0.0/16,fc00::/7
  - name: kingas-proxy
    files:
      - proxy/nginx.conf
      - proxy/listen.conf
      - nodes.conf=proxy/nodes-kubernetes.conf

secretGenerator:
  - name: kingas-secrets
    envs: [.env]

replacements:
  - source: {kind: Secret, name: kingas-secrets, fieldPath: data.NODE_PASSWORD}
    targets:
      - select: {kind: Secret, name: kingas-node-role}
        fieldPaths: [data.password]
