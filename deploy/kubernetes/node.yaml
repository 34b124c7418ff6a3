apiVersion: apps/v1
kind: Deployment
metadata:
  name: kingas-node
spec:
  replicas: 2
  # Two releases never serve side by side, and the migration waits until the old nodes have gone.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: kingas-node}
  template:
    metadata:
      labels: {app: kingas-node}
    spec:
      # Or each Service would add variables that look like settings, such as KINGAS_REDIS_PORT.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app: kingas-node}}
      containers:
        - name: node
          image: kingas
          envFrom: [{configMapRef: {name: kingas-settings}}]
          env:
            - name: KINGAS_ADMIN_KEY
              valueFrom: {secretKeyRef: {name: kingas-secrets, key: KINGAS_ADMIN_KEY}}
            - name: KINGAS_SIGNING_KEY
              valueFrom: {secretKeyRef: {name: kingas-secrets, key: KINGAS_SIGNING_KEY}}
            - name: KINGAS_OLD_SIGNING_KEY
              valueFrom: {secretKeyRef: {name: kingas-secrets, key: KINGAS_OLD_SIGNING_KEY, optional: true}}
            - name: NODE_PASSWORD
              valueFrom: {secretKeyRef: {name: kingas-secrets, key: NODE_PASSWORD}}
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: kingas-secrets, key: REDIS_PASSWORD}}
            - name: KINGAS_DATABASE_URL
              value: postgresql://kingas_node:$(NODE_PASSWORD)@kingas-postgres-rw:5432/kingas
            - name: KINGAS_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@kingas-redis:6379/0
          ports: [{name: http, containerPort: 8000}]
          startupProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 2
            failureThreshold: 60
          # Not /health/ready: restarting a node does not bring Postgres back.
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 3
            timeoutSeconds: 3
          lifecycle:
            # Time for the Service to stop sending requests before the node stops taking them.
            preStop: {sleep: {seconds: 5}}
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
---
apiVersion: v1
kind: Service
metadata:
  name: kingas-node
spec:
  selector: {app: kingas-node}
  ports: [{name: http, port: 8000, targetPort: http}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kingas-node
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: kingas-node}
---
# A node believes X-Forwarded-For from inside the cluster, and shows /metrics to whoever reaches it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: kingas-node
spec:
  podSelector:
    matchLabels: {app: kingas-node}
  ingress:
    - from:
        - podSelector: {matchLabels: {app: kingas-proxy}}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
