# The only workload that gets the owner's URL.
apiVersion: batch/v1
kind: Job
metadata:
  name: kingas-migrate
spec:
  # It fails until the operator has made the database and the nodes' role, and while older nodes still run.
  backoffLimit: 20
  # A Job cannot be changed, so it must be gone before the next release is applied.
  ttlSecondsAfterFinished: 300
  template:
    metadata:
      labels: {app: kingas-migrate}
    spec:
      restartPolicy: OnFailure
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: migrate
          image: kingas
          args: [migrate, --grant, kingas_node]
          env:
            - name: KINGAS_DATABASE_URL
              valueFrom: {secretKeyRef: {name: kingas-postgres-app, key: uri}}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
