# Needs the CloudNativePG operator, 1.28 or later. It makes the Service kingas-postgres-rw, which follows the
# primary, and the Secret kingas-postgres-app, which holds the owner's URL.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: kingas-postgres
spec:
  instances: 3
  storage:
    size: 20Gi
  resources:
    requests: {cpu: "1", memory: 1Gi}
    limits: {memory: 1Gi}
  postgresql:
    # A move is acknowledged only once a standby has it, and only a standby that has every such move is promoted.
    synchronous:
      method: any
      number: 1
      dataDurability: required
      failoverQuorum: true
    parameters:
      max_connections: "200"
      shared_buffers: 256MB
      # Statements and their parameters could hold hidden cards. The operator uses csvlog, which keeps the
      # details of a message whatever the verbosity, so the parameters must be left out by their length.
      log_parameter_max_length: "0"
      log_parameter_max_length_on_error: "0"
      log_min_error_statement: panic
      log_error_verbosity: terse
  bootstrap:
    initdb:
      database: kingas
      owner: kingas
      dataChecksums: true
  managed:
    roles:
      - name: kingas_node
        login: true
        passwordSecret:
          name: kingas-node-role
---
apiVersion: v1
kind: Secret
type: kubernetes.io/basic-auth
metadata:
  name: kingas-node-role
  labels:
    cnpg.io/reload: "true"
stringData:
  username: kingas_node
data:
  # kustomize fills this in from .env.
  password: ""
