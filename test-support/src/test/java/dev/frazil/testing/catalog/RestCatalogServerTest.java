package dev.frazil.testing.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.frazil.testing.storage.ProbedFileIO;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestCatalogServerTest {
  private static final TableIdentifier TABLE = TableIdentifier.of("db", "événements");

  @AutoClose RestCatalogServer server;
  @AutoClose RESTCatalog client;

  @BeforeEach
  void createTable(@TempDir Path folder) {
    server = RestCatalogServer.start(folder);
    client = connect(Map.of());
    client.createNamespace(Namespace.of("db"));
    client
        .buildTable(TABLE, new Schema(Types.NestedField.required(1, "id", Types.LongType.get())))
        .withProperty("commit.retry.num-retries", "100")
        .withProperty("commit.retry.min-wait-ms", "1")
        .withProperty("commit.retry.max-wait-ms", "50")
        .create();
  }

  @Test
  void listsRenamesAndDrops() {
    TableIdentifier renamed = TableIdentifier.of("db", "renamed");
    client.renameTable(TABLE, renamed);

    assertThat(client.listTables(Namespace.of("db"))).containsExactly(renamed);
    assertThat(client.tableExists(TABLE)).isFalse();
    assertThat(client.dropTable(renamed, false)).isTrue();
    assertThatThrownBy(() -> client.loadTable(renamed)).isInstanceOf(NoSuchTableException.class);
  }

  @Test
  void keepsEveryConcurrentCommit() {
    Runnable fiveCommits = () -> IntStream.range(0, 5).forEach(i -> append());
    IntStream.range(0, 4)
        .mapToObj(i -> CompletableFuture.runAsync(fiveCommits))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(stored().currentSnapshot().summary()).containsEntry("total-records", "20");
  }

  @Test
  void appliesACommitWhoseReplyIsLost() {
    CommitFault lost = server.loseNextCommitReply();

    assertThatThrownBy(this::append).isInstanceOf(CommitStateUnknownException.class);

    assertThat(lost.happened()).isTrue();
    assertThat(stored().snapshots()).hasSize(1);
  }

  @Test
  void appliesAHeldCommitOnlyIfTheTableHasNotMoved() {
    CommitFault first = server.holdNextCommit();
    CommitFault second = server.holdNextCommit();
    assertThatThrownBy(this::append).isInstanceOf(CommitStateUnknownException.class);
    assertThatThrownBy(this::append).isInstanceOf(CommitStateUnknownException.class);
    assertThat(stored().snapshots()).isEmpty();

    assertThat(first.apply()).isTrue();
    assertThat(second.apply()).isFalse();
    assertThat(stored().snapshots()).hasSize(1);
  }

  @Test
  void rejectedCommitIsRetried() {
    CommitFault rejected = server.rejectNextCommit();

    append();

    assertThat(rejected.happened()).isTrue();
    assertThat(stored().snapshots()).hasSize(1);
  }

  @Test
  void refusesAnExpiredToken() throws Exception {
    server.requireTokens(Duration.ofSeconds(2));
    try (RESTCatalog refreshing = connect(Map.of());
        RESTCatalog stale = connect(Map.of("token-refresh-enabled", "false"))) {
      assertThat(stale.listNamespaces()).hasSize(1);

      await()
          .untilAsserted(
              () ->
                  assertThatThrownBy(stale::listNamespaces)
                      .isInstanceOf(NotAuthorizedException.class));

      await().ignoreExceptions().until(() -> refreshing.listNamespaces().size() == 1);
    }
  }

  private RESTCatalog connect(Map<String, String> extra) {
    Map<String, String> properties = server.properties();
    properties.put("io-impl", ProbedFileIO.class.getName());
    properties.putAll(extra);
    RESTCatalog catalog = new RESTCatalog();
    catalog.initialize("test", properties);
    return catalog;
  }

  private Table stored() {
    return server.backend().loadTable(TABLE);
  }

  private void append() {
    // The client settles a lost reply by itself when a commit holds nothing but a snapshot.
    Transaction transaction = client.loadTable(TABLE).newTransaction();
    transaction.updateProperties().set("writer", UUID.randomUUID().toString()).commit();
    transaction
        .newFastAppend()
        .appendFile(
            DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath("/" + UUID.randomUUID() + ".parquet")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build())
        .commit();
    transaction.commitTransaction();
  }
}
