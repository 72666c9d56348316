package dev.frazil.flink.sink;

import static dev.frazil.flink.sink.testing.Accounts.each;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.frazil.flink.TableLoader;
import dev.frazil.flink.sink.testing.Accounts;
import dev.frazil.flink.sink.testing.Job;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.flink.sink.testing.Readers;
import dev.frazil.flink.sink.testing.RecordedMetrics;
import dev.frazil.flink.sink.testing.Script;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.DistributionMode;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Streaming jobs that write by key, judged by Iceberg's reader. */
class UpsertTest {
  @TempDir Path folder;
  private Script script = new Script();
  private UnaryOperator<FrazilSink.Builder> settings = sink -> sink.upsert(true);
  private Lake lake;
  private Accounts accounts;

  @BeforeEach
  void openLake() {
    lake = new Lake(Lake.Kind.JDBC, folder);
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  private Job start(int writers, String state) throws Exception {
    Configuration config = Job.checkpointed(folder, writers, 1);
    config.setString("execution.checkpointing.tolerable-failed-checkpoints", "1");
    StreamExecutionEnvironment environment = Job.environment(config);
    settings
        .apply(
            FrazilSink.forRowData(script.rows(environment))
                .tableLoader(lake.loader(accounts.table()))
                .writeParallelism(writers))
        .append();
    return Job.restore(environment, state);
  }

  private static List<String> both(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static long counted(String metric) {
    return RecordedMetrics.find("." + metric, Counter.class).stream()
        .mapToLong(Counter::getCount)
        .sum();
  }

  private static long gauged(String metric) {
    return RecordedMetrics.find("." + metric, Gauge.class).stream()
        .mapToLong(gauge -> (Long) gauge.getValue())
        .sum();
  }

  @ParameterizedTest
  @CsvSource({"2, true", "2, false", "3, true", "3, false"})
  void anUpdateMovesARowToAnotherPartition(int format, boolean upserts) throws Exception {
    accounts = Accounts.create(lake, format, Accounts.BY_STATE);
    settings = sink -> sink.upsert(upserts).distributionMode(DistributionMode.HASH);
    try (Job job = start(2, null)) {
      script.send("+I 7 open", "+I 8 open");
      job.checkpoint();
      accounts.awaitRows(List.of("7 open", "8 open"));

      script.send(upserts ? List.of("+U 7 done") : List.of("-U 7 open", "+U 7 done"));
      script.send("-U 8 open");
      job.checkpoint();
      accounts.awaitRows(upserts ? List.of("7 done", "8 open") : List.of("7 done"));

      List<DeleteFile> deletes = accounts.deleteFiles();
      assertThat(deletes)
          .extracting(DeleteFile::content)
          .containsOnly(FileContent.POSITION_DELETES);
      assertThat(deletes)
          .extracting(DeleteFile::format)
          .containsOnly(format == 3 ? FileFormat.PUFFIN : FileFormat.PARQUET);
      Job.eventually().until(() -> counted("committedDeleteFilesRecordCount") == (upserts ? 1 : 2));
      assertThat(counted("committedDeleteFilesCount")).isEqualTo(deletes.size());
      assertThat(counted("flushedReferencedDataFiles")).isEqualTo(deletes.size());
      Job.eventually().until(() -> counted("committedDeleteFilesByteCount") > 0);
    }
  }

  @ParameterizedTest
  @CsvSource({"2, position", "3, position", "2, equality", "3, equality"})
  void theSameKeyOnBothSidesOfAnAbortedCheckpoint(int format, String deletes) throws Exception {
    accounts = Accounts.create(lake, format, Accounts.FLAT);
    settings = sink -> sink.upsert(true).set("frazil.upsert.deletes", deletes);
    try (Job job = start(1, null)) {
      job.checkpoint();
      script.send("+I 1 a", "+I 2 a");
      script.abortNextCheckpoint(() -> counted("flushedDataFiles") == 1);
      assertThat(job.tryCheckpoint()).isNull();
      assertThat(accounts.rows()).isEmpty();

      script.send("+U 1 b", "-D 2");
      job.checkpoint();
      accounts.awaitRows(List.of("1 b"));
      assertThat(Readers.frazil(accounts.table(), accounts.head().snapshotId()))
          .containsExactly("1,b");
      assertThat(script.restarts()).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({"2, NONE", "3, HASH"})
  void aJobFindsTheRowsThatWereThereAfterACrashARescaleAndAStartWithoutState(
      int format, DistributionMode mode) throws Exception {
    accounts = Accounts.create(lake, format, Accounts.BY_BUCKET);
    accounts.append(each("# old", -50, 100));
    accounts.append(each("# twin", -50, 10));
    settings = sink -> sink.distributionMode(mode).set("table-refresh-interval", "0s");
    String state;
    try (Job job = start(2, null)) {
      script.send(each("+I # a", -50, 150));
      job.checkpoint();
      accounts.awaitRows(each("# a", -50, 150));
      assertThat(gauged("frazil.upsert.indexKeys")).isEqualTo(201);
      assertThat(accounts.head().summary()).containsEntry("frazil.upsert.searched-files", "0");

      script.send(each("+U # b", -50, 150));
      script.crash();
      script.send(each("-D #", 101, 150));
      state = job.checkpoint();
      accounts.awaitRows(each("# b", -50, 100));
    }
    try (Job job = start(3, state)) {
      script.send(each("+U # c", -50, 60));
      job.checkpoint();
      accounts.awaitRows(both(each("# c", -50, 60), each("# b", 61, 100)));
      assertThat(accounts.head().summary()).containsEntry("frazil.upsert.searched-files", "0");
    }
    script = new Script();
    try (Job job = start(4, null)) {
      script.send(each("+I # d", -50, 120));
      job.checkpoint();
      accounts.awaitRows(each("# d", -50, 120));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void equalityDeletesOnRequest(int format) throws Exception {
    accounts = Accounts.create(lake, format, Accounts.FLAT);
    accounts.append("1 unpartitioned", "2 unpartitioned");
    accounts.table().updateSpec().addField(Expressions.bucket("id", 2)).commit();
    accounts.append(each("# old", 3, 9));
    settings = sink -> sink.upsert(true).set("frazil.upsert.deletes", "equality");
    try (Job job = start(2, null)) {
      script.send(both(each("+I # a", 2, 8), List.of("+U 5 b", "-D 6", "-D 9")));
      job.checkpoint();
      accounts.awaitRows(List.of("1 unpartitioned", "2 a", "3 a", "4 a", "5 b", "7 a", "8 a"));

      assertThat(accounts.head().summary())
          .containsEntry("added-equality-deletes", "10")
          .containsEntry("added-position-deletes", "3")
          .containsEntry("added-equality-delete-files", "" + counted("flushedDeleteFiles"));
      assertThat(RecordedMetrics.find(".frazil.upsert.indexKeys", Gauge.class)).isEmpty();
    }
  }

  @Test
  void theBuildersMaintenanceRunsBesideTheUpserts() throws Exception {
    accounts = Accounts.create(lake, 3, Accounts.FLAT);
    accounts.append(each("# old", 0, 9));
    accounts.deleteByEquality(0);
    settings =
        sink ->
            sink.convertEqualityDeletes()
                .expireSnapshots(
                    Map.of(
                        "flink-maintenance.expire-snapshots.schedule.commit-count",
                        "1",
                        "flink-maintenance.expire-snapshots.max-snapshot-age-seconds",
                        "0",
                        "flink-maintenance.rate-limit-seconds",
                        "1"));
    long first = accounts.head().snapshotId();
    try (Job job = start(2, null)) {
      Job.eventually()
          .ignoreException(NotFoundException.class)
          .pollInterval(Duration.ofMillis(300))
          .until(
              () -> {
                script.send(each("+U # new", 1, 5));
                job.checkpoint();
                return accounts.deleteFiles().stream()
                        .noneMatch(file -> file.content() == FileContent.EQUALITY_DELETES)
                    && accounts.table().snapshot(first) == null;
              });
      script.send(each("+U # last", 1, 9));
      job.checkpoint();
      accounts.awaitRows(each("# last", 1, 9));
      assertThat(script.restarts()).isZero();
    }
  }

  @Test
  void theIndexLivesInFlinksTemporaryFolderUntilTheJobEnds() throws Exception {
    assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")), "Scratch files have no names");
    accounts = Accounts.create(lake, 3, Accounts.FLAT);
    try (Job job = start(2, null)) {
      script.send(each("+I # a", 1, 20_000));
      job.checkpoint();
      Lake.awaitRows(accounts.table(), 20_000);
      assertThat(scratchFiles())
          .isNotEmpty()
          .allMatch(file -> file.startsWith(Job.TEMPORARY_FOLDER));
      Job.eventually().until(() -> !lake.storage().calls(Operation.DELETE, ".keys").isEmpty());
    }
    assertThat(scratchFiles()).isEmpty();
    try (Stream<Path> left = Stream.concat(Files.list(Job.TEMPORARY_FOLDER), Files.walk(folder))) {
      assertThat(left.map(Path::toString))
          .noneMatch(name -> name.contains("frazil-keys") || name.contains("frazil-staged"));
    }
  }

  private static List<Path> scratchFiles() throws IOException {
    List<Path> files = new ArrayList<>();
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          files.add(Files.readSymbolicLink(descriptor));
        } catch (NoSuchFileException closedMeanwhile) {
          continue;
        }
      }
    }
    return files.stream().filter(file -> file.toString().contains("frazil-keys")).toList();
  }

  @Test
  void theKeyOfATableWithoutAPrimaryKey() throws Exception {
    accounts =
        new Accounts(
            lake.create(
                "accounts", new Schema(Accounts.SCHEMA.columns()), Accounts.FLAT, Map.of()));
    StreamExecutionEnvironment environment = Job.environment(Job.checkpointed(folder, 2, 0));
    DataStream<RowData> changes = script.rows(environment);
    TableLoader loader = lake.loader(accounts.table());
    FrazilSink.forRowData(changes)
        .tableLoader(loader)
        .equalityFieldColumns(List.of("id"))
        .upsert(true)
        .append();
    try (Job job = Job.start(environment)) {
      script.send("+I 1 a", "+I 2 a");
      job.checkpoint();
      script.send("+I 1 b");
      job.checkpoint();
      accounts.awaitRows(List.of("1 b", "2 a"));
    }
  }

  @Test
  void whatAKeyedSinkCannotDo() {
    accounts = Accounts.create(lake, 2, Accounts.BY_STATE);
    settings = sink -> sink.set("frazil.upsert.deletes", "equality");
    assertThatThrownBy(() -> start(1, null))
        .hasMessageContainingAll("lake.db.accounts", "reaches one partition", "to position");
    settings = sink -> sink.equalityFieldColumns(List.of("ID"));
    assertThatThrownBy(() -> start(1, null))
        .hasMessageContainingAll("no column 'ID'", "[id, state]");

    accounts
        .table()
        .updateSchema()
        .addColumn("rate", Types.DoubleType.get())
        .addColumn("note", Types.StringType.get())
        .commit();
    ResolvedSchema input =
        ResolvedSchema.physical(
            List.of("id", "state"), List.of(DataTypes.INT(), DataTypes.STRING()));
    settings = sink -> sink.resolvedSchema(input).equalityFieldColumns(List.of("rate"));
    assertThatThrownBy(() -> start(1, null)).hasMessageContaining("'rate' cannot be in a key");
    settings = sink -> sink.resolvedSchema(input).equalityFieldColumns(List.of("id", "note"));
    assertThatThrownBy(() -> start(1, null)).hasMessageContaining("lacks the key's column 'note'");
  }
}
