# Flink with Frazil, an object store, an Iceberg REST catalog and Kafka, to try things on.
# docs/compose.md says how to start it. Nothing outlives "docker compose down".
name: frazil

x-flink: &flink
  image: flink:2.1.1-scala_2.12-java17
  volumes:
    - type: bind
      source: ./examples/compose/target/lib
      target: /opt/flink/lib/frazil
      read_only: true
      # Fail if the jars have not been built, rather than start without them.
      bind:
        create_host_path: false
    - ./examples/compose:/examples:ro
  environment:
    AWS_EC2_METADATA_DISABLED: "true"
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      rest.address: jobmanager
      taskmanager.rpc.port: 6122
      taskmanager.numberOfTaskSlots: 4
      parallelism.default: 2
      execution.checkpointing.interval: 2 s

services:
  jobmanager:
    <<: *flink
    command: jobmanager
    ports:
      - 127.0.0.1:8081:8081
    depends_on:
      catalog:
        condition: service_healthy
      kafka:
        condition: service_healthy
    healthcheck:
      test: [CMD, bash, -c, ": < /dev/tcp/jobmanager/8081"]
      interval: 5s
      retries: 24

  taskmanager:
    <<: *flink
    command: taskmanager
    depends_on:
      jobmanager:
        condition: service_healthy
    healthcheck:
      test: [CMD, bash, -c, ": < /dev/tcp/$$HOSTNAME/6122"]
      interval: 5s
      retries: 24

  # SeaweedFS makes a bucket at the first upload to it.
  store:
    image: chrislusf/seaweedfs:4.18
    command:
      - server
      - -ip=store
      - -s3
      - -s3.port=8333
      - -s3.port.iceberg=0
      - -volume.max=100
      - -volume.preStopSeconds=0
      - -master.volumePreallocate=false
      - -master.volumeSizeLimitMB=256
      - -master.telemetry=false
    environment:
      AWS_ACCESS_KEY_ID: example
      AWS_SECRET_ACCESS_KEY: example-secret
    ports:
      - 127.0.0.1:8333:8333
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://store:8333/healthz"]
      interval: 5s
      retries: 24

  catalog:
    image: apache/iceberg-rest-fixture:1.10.1
    environment:
      AWS_EC2_METADATA_DISABLED: "true"
      CATALOG_WAREHOUSE: s3://warehouse/
      CATALOG_IO__IMPL: org.apache.iceberg.aws.s3.S3FileIO
      CATALOG_S3_ENDPOINT: http://store:8333
      CATALOG_S3_PATH__STYLE__ACCESS: "true"
      CATALOG_S3_ACCESS__KEY__ID: example
      CATALOG_S3_SECRET__ACCESS__KEY: example-secret
      CATALOG_CLIENT_REGION: us-east-1
      # Its database is SQLite, which takes one writer at a time.
      CATALOG_CLIENTS: "1"
    ports:
      - 127.0.0.1:8181:8181
    depends_on:
      store:
        condition: service_healthy
    healthcheck:
      test: [CMD, curl, -f, "http://catalog:8181/v1/config"]
      interval: 5s
      retries: 24

  # The other containers reach it at kafka:19092, and this machine at 127.0.0.1:9092.
  kafka:
    image: apache/kafka:4.2.0
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: INSIDE://kafka:19092,OUTSIDE://kafka:9092,CONTROLLER://kafka:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_NUM_PARTITIONS: "2"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: "1"
    ports:
      - 127.0.0.1:9092:9092
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 10s
      timeout: 30s
      retries: 12
