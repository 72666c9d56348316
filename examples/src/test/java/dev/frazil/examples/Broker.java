package dev.frazil.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;

/**
 * A real Kafka broker with the topic "events". It is started directly, so that its listeners are
 * bound to the loopback address.
 */
final class Broker implements AutoCloseable {
  private static final String TOPIC = "events";

  private final String address = freeAddress();
  private final KafkaRaftServer server;
  private final KafkaProducer<String, String> producer;
  private long lastId;

  Broker(Path folder) throws Exception {
    String controller = freeAddress();
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "process.roles", "broker,controller",
            "node.id", "1",
            "controller.quorum.voters", "1@" + controller,
            "controller.listener.names", "CONTROLLER",
            "listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller,
            "log.dirs", folder.resolve("kafka").toString(),
            "offsets.topic.replication.factor", "1",
            "offsets.topic.num.partitions", "1",
            "log.cleaner.dedupe.buffer.size", "2097152"));
    Path file = folder.resolve("kafka.properties");
    try (OutputStream out = Files.newOutputStream(file)) {
      settings.store(out, null);
    }
    assertThat(
            StorageTool.execute(
                new String[] {"format", "-t", Uuid.randomUuid().toString(), "-c", file.toString()},
                System.out))
        .isZero();
    server = new KafkaRaftServer(KafkaConfig.fromProps(settings), Time.SYSTEM);
    server.startup();
    Map<String, Object> client = Map.of("bootstrap.servers", address);
    try (Admin admin = Admin.create(client)) {
      admin.createTopics(List.of(new NewTopic(TOPIC, 3, (short) 1))).all().get();
    }
    producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer());
  }

  private static String freeAddress() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }

  String address() {
    return address;
  }

  /** Sends events with the next ids, and returns the last. */
  long send(int events) {
    for (int i = 0; i < events; i++) {
      lastId++;
      String json =
          "{\"id\": %d, \"kind\": \"kind-%d\", \"happened_at\": \"2026-01-02T03:04:05.678Z\"}"
              .formatted(lastId, lastId % 2);
      producer.send(new ProducerRecord<>(TOPIC, String.valueOf(lastId), json));
    }
    producer.flush();
    return lastId;
  }

  @Override
  public void close() {
    producer.close();
    server.shutdown();
    server.awaitShutdown();
  }
}
