# One is enough, since the nodes run the projections themselves whenever it is down. It listens on no port, so
# it has no probes: each node's /health/ready and /metrics tell how the projections are doing.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kingas-projector
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: kingas-projector}
  template:
    metadata:
      labels: {app: kingas-projector}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: projector
          image: kingas
          args: [project]
          envFrom: [{configMapRef: {name: kingas-settings}}]
          env:
            - name: NODE_PASSWORD
              valueFrom: {secretKeyRef: {name: kingas-secrets, key: NODE_PASSWORD}}
            - name: KINGAS_DATABASE_URL
              value: postgresql://kingas_node:$(NODE_PASSWORD)@kingas-postgres-rw:5432/kingas
          resources:
            requests: {cpu: 250m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
