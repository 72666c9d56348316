# Flink's settings for bin/sql. Override one with -D KEY=VALUE, or with SET in a script.
execution.target: local
parallelism.default: 2
table.dml-sync: true
sql-client.execution.result-mode: tableau

# A streaming INSERT commits at checkpoints, and a failed job should say so at once.
execution.checkpointing.interval: 10 s
restart-strategy.type: none

# Nothing listens beyond this machine.
rest.address: 127.0.0.1
rest.bind-address: 127.0.0.1
jobmanager.rpc.address: 127.0.0.1
jobmanager.bind-host: 127.0.0.1
taskmanager.host: 127.0.0.1
taskmanager.bind-host: 127.0.0.1
sql-gateway.endpoint.rest.bind-address: 127.0.0.1
