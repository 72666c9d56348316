package dev.frazil.flink.sink.internal.upsert;

import static dev.frazil.flink.sink.testing.Accounts.each;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.internal.options.WriteOptions.OnMissingFiles;
import dev.frazil.flink.sink.internal.commit.TableChange;
import dev.frazil.flink.sink.internal.upsert.KeyedPlan.OldRows;
import dev.frazil.flink.sink.testing.Accounts;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Puts what others do to a table between each two steps of a keyed job. */
class ForeignWritersTest {
  @Nested
  class Format2 extends Cases {
    Format2() {
      super(2, Lake.Kind.JDBC);
    }
  }

  @Nested
  class Format3 extends Cases {
    Format3() {
      super(3, Lake.Kind.REST);
    }
  }

  abstract static class Cases {
    private final int format;
    private final Lake.Kind kind;
    private Lake lake;
    private Accounts accounts;
    private Pipeline job;
    private String branch = "main";
    private TableChange rest = new TableChange.Append();
    private OldRows oldRows = OldRows.BY_INDEX;
    private OnMissingFiles onMissing = OnMissingFiles.FAIL;

    Cases(int format, Lake.Kind kind) {
      this.format = format;
      this.kind = kind;
    }

    @BeforeEach
    void createTable(@TempDir Path folder) {
      lake = new Lake(kind, folder);
      accounts = Accounts.create(lake, format, Accounts.FLAT);
    }

    @AfterEach
    void close() {
      job.close();
      lake.close();
    }

    /** Starts the job, or restores it with the commits that are pending. */
    private void start(int writers) {
      if (job != null) {
        job.close();
      }
      accounts.table().refresh();
      job =
          new Pipeline(
              new Pipeline.Setup(lake, accounts.table(), writers, branch, rest, oldRows, onMissing),
              job);
    }

    private void assertRows(String... rows) {
      assertThat(accounts.rows()).containsExactlyInAnyOrder(rows);
    }

    private int searchedFiles() {
      return Integer.parseInt(accounts.head().summary().get("frazil.upsert.searched-files"));
    }

    @Test
    void aloneAJobReadsNoDataFile() throws IOException {
      start(2);
      job.flush(each("+I # a", 1, 300));
      job.checkpoint();
      job.flush(each("+U # b", 1, 300));
      job.flush(each("-D #", 3, 300));
      job.write("+I 3 c", "+U 3 d", "-D 4", "-D 999");
      job.write("+U 1 e");

      assertThat(lake.storage().calls(Operation.OPEN, ".parquet"))
          .allMatch(call -> call.path().contains("deletes"));
      assertRows("1 e", "2 b", "3 d");
    }

    @Test
    void aTableWithDuplicatesAndEqualityDeletes() throws IOException {
      accounts.append("1 x", "1 y", "2 x", "3 x", "4 x", "4 y");
      accounts.deleteByEquality(2);
      accounts.append("1 z", "2 z", "3 z");
      start(2);
      job.write("+I 1 a", "+U 2 a", "-D 3");

      assertRows("1 a", "2 a", "4 x", "4 y");
      assertThat(accounts.head().summary())
          .containsEntry("added-position-deletes", "6")
          .doesNotContainKey("added-equality-deletes");
    }

    @Test
    void aCompactionBeforeAndAfterTheFlush() throws IOException {
      accounts.append("1 a", "2 a", "3 a");
      start(2);
      job.write("+U 1 b", "+I 4 b");
      job.checkpoint("+U 2 c", "-D 4");
      accounts.compact();
      job.checkpoint("+U 2 d", "+U 1 d");
      job.commitNext();
      assertRows("1 b", "2 c", "3 a");
      assertThat(searchedFiles()).isEqualTo(1);
      job.commitNext();
      assertRows("1 d", "2 d", "3 a");
      assertThat(searchedFiles()).isZero();

      accounts.compact();
      job.write("+U 3 e", "-D 1");
      assertRows("2 d", "3 e");
      assertThat(searchedFiles()).isZero();
    }

    @Test
    void foreignAppendsOfTheSameKeys() throws IOException {
      start(2);
      job.write("+I 1 a", "+I 2 a");
      job.checkpoint("+U 1 b", "+I 3 b", "-D 4");
      accounts.append("1 x", "2 x", "3 x", "4 x");
      job.commitAll();
      assertRows("1 b", "2 a", "2 x", "3 b");

      accounts.append("1 y");
      job.write("+U 1 c", "+U 2 c");
      assertRows("1 c", "2 c", "3 b");
    }

    @Test
    void foreignDeletesOfEveryKind() throws IOException {
      DataFile file = accounts.append("1 a", "2 a", "3 a", "4 a", "5 a");
      DataFile dropped = accounts.append("6 a", "7 a");
      start(1);
      job.checkpoint("+U 1 b", "+U 3 b", "+U 6 b");
      accounts.deleteByPosition(file, 0);
      accounts.deleteByPosition(file, 1);
      accounts.deleteByEquality(3);
      accounts.deleteByEquality(4);
      accounts.table().newDelete().deleteFile(dropped).commit();
      job.commitAll();
      assertRows("1 b", "3 b", "5 a", "6 b");

      job.write("+I 2 c", "+I 4 c", "-D 5", "+I 7 c");
      assertRows("1 b", "2 c", "3 b", "4 c", "6 b", "7 c");
    }

    @Test
    void aWriterThatGetsInDuringTheCommit() throws IOException {
      accounts.append("1 a", "2 a");
      start(1);
      job.checkpoint("+U 1 b");
      // Only the snapshot's list of manifests is still to be written then.
      lake.storage()
          .on(call -> call.operation() == Operation.CREATE && call.path().contains("/snap-"))
          .times(6)
          .run(
              call -> {
                accounts.append("1 x");
                accounts.compact();
              });
      job.commitAll();
      assertRows("1 b", "2 a");
      assertThat(searchedFiles()).isEqualTo(6);
    }

    @Test
    void aLostReplyAndACommitThatLandsLate() throws IOException {
      accounts.append("1 a", "2 a");
      start(1);
      BooleanSupplier lost = lake.loseNextReply(accounts.table());
      job.write("+U 1 b");
      assertThat(lost.getAsBoolean()).isTrue();
      assertRows("1 b", "2 a");

      Lake.HeldCommit held = lake.holdNextCommit(accounts.table());
      job.write("+U 2 c");
      assertThat(held.apply().getAsBoolean()).isFalse();
      assertRows("1 b", "2 c");
    }

    @Test
    void aRollbackOfACommitThatTheWritersNeverSaw() throws IOException {
      accounts.append("1 a", "2 a", "3 a");
      Snapshot before = accounts.head();
      start(2);
      job.checkpoint("+U 1 b", "-D 2", "+U 3 b");
      job.checkpoint("+U 1 c");
      job.commitNext();
      accounts.rollBackTo(before);
      job.commitNext();
      assertRows("1 c", "2 a", "3 a");

      job.write("+I 2 d", "+U 3 d");
      assertRows("1 c", "2 d", "3 d");
      assertThat(searchedFiles()).isZero();
    }

    @Test
    void aRollbackWhoseTracesHaveExpired() throws IOException {
      accounts.append("1 a", "2 a");
      Snapshot before = accounts.head();
      start(1);
      job.checkpoint("-D 1", "-D 2");
      job.checkpoint("+I 1 c");
      job.commitNext();
      accounts.rollBackTo(before);
      accounts.expireAllButHead();
      job.commitNext();
      job.write("+I 2 d");
      assertRows("1 c", "2 d");
    }

    @Test
    void aRollbackToBeforeTheIndex() throws IOException {
      accounts.append("1 a", "2 a");
      Snapshot before = accounts.head();
      accounts.compact();
      start(1);
      job.checkpoint("+U 1 b");
      accounts.rollBackTo(before);
      job.write("+U 2 c");
      assertRows("1 b", "2 c");
    }

    @Test
    void theIndexsSnapshotHasExpired() throws IOException {
      accounts.append("1 a", "2 a");
      start(2);
      job.checkpoint("+U 1 b", "+I 5 b");
      accounts.append("1 x", "3 x");
      accounts.compact();
      accounts.expireAllButHead();
      job.write("+U 2 c", "+U 3 c", "+U 5 c");
      assertRows("1 b", "2 c", "3 c", "5 c");
    }

    @Test
    void aFileExpiresWhileItsKeysAreRead() throws IOException {
      start(1);
      job.checkpoint("+U 1 b");
      expireOnOpening(accounts.append("1 x", "2 x"));
      job.commitAll();
      assertRows("1 b", "2 x");

      expireOnOpening(accounts.append("3 x"));
      job.write("+U 2 c", "+U 3 c");
      assertRows("1 b", "2 c", "3 c");
      assertThat(searchedFiles()).isZero();
    }

    private void expireOnOpening(DataFile file) {
      lake.storage()
          .on(Operation.OPEN, Path.of(file.location()).getFileName().toString())
          .times(1)
          .run(
              call -> {
                accounts.compact();
                accounts.expireAllButHead();
                // Iceberg's incremental clean-up would leave it until the next expiry.
                accounts.table().io().deleteFile(file.location());
              });
    }

    @Test
    void withoutAnIndexOnlyFilesInTheRangeOfTheKeysAreRead() throws IOException {
      accounts.append("-9 a", "-5 a");
      accounts.append("-4 a", "3 a");
      accounts.append("4 a", "8 a");
      oldRows = OldRows.BY_COMMITTER;
      start(2);
      job.write("+U -5 b", "-D 3");
      assertRows("-9 a", "-5 b", "-4 a", "4 a", "8 a");
      assertThat(searchedFiles()).isEqualTo(2);
    }

    @Test
    void restoredCommitsLandAfterTheIndexIsRebuilt() throws IOException {
      accounts.append("1 a", "2 a");
      start(2);
      job.checkpoint("+U 1 b", "+I 3 b", "+I 4 b");
      job.checkpoint("+U 3 c", "-D 2");
      start(3);
      job.checkpoint("+U 1 d", "+U 3 d", "+I 2 d");
      job.commitAll();
      assertRows("1 d", "2 d", "3 d", "4 b");

      job.write("-D 4");
      assertRows("1 d", "2 d", "3 d");
    }

    @Test
    void aBranchThatStartsFromMain() throws IOException {
      accounts.append("1 a", "2 a");
      branch = "audit";
      start(2);
      job.checkpoint("+U 1 b", "+U 3 b");
      accounts.append("3 x");
      job.commitAll();
      accounts.append("4 x");
      accounts.compact();
      job.write("+U 2 c", "+U 4 c");

      assertThat(accounts.rows("audit")).containsExactlyInAnyOrder("1 b", "2 c", "3 b", "4 c");
      assertThat(accounts.table().snapshot("audit").summary())
          .containsEntry("frazil.upsert.searched-files", "0");
      assertRows("1 a", "2 a", "3 x", "4 x");
    }

    @Test
    void theKeyIsWidenedAndRenamedUnderTheJob() throws IOException {
      accounts.append("-1 a", "2 a", "3 a");
      start(2);
      job.checkpoint("+U -1 b");
      accounts.table().updateSchema().updateColumn("id", Types.LongType.get()).commit();
      accounts.table().updateSchema().renameColumn("id", "number").commit();
      accounts.compact();
      job.write("+U 2 c");
      assertRows("-1 b", "2 c", "3 a");

      accounts.table().updateSchema().renameColumn("number", "id").commit();
      start(3);
      job.write("+U -1 d", "-D 3");
      assertRows("-1 d", "2 c");
    }

    @Test
    void anOverwriteAcrossCheckpointsAndARestore() throws IOException {
      accounts.append("9 old");
      rest = new TableChange.ReplaceMatching("true");
      oldRows = OldRows.BY_COMMITTER;
      start(2);
      job.checkpoint("+I 1 a", "+I 2 a", "+I 3 a");
      job.checkpoint("+U 1 b", "+I 4 b");
      start(3);
      job.checkpoint("+U 2 c", "-D 4");
      job.endInput();
      job.commitAll();

      assertRows("1 b", "2 c", "3 a");
      assertThat(Lake.snapshots(accounts.table())).hasSize(2);
    }

    @Test
    void aRestoredCommitWhoseKeysAreGoneStopsTheJobOrIsSkippedWhole() throws IOException {
      accounts.append("1 a", "2 a");
      start(1);
      job.checkpoint("+U 1 b", "-D 2");
      job.checkpoint("+I 2 c");
      String keys = job.pending.getFirst().attachments().get(0).location();
      accounts.table().io().deleteFile(keys);
      start(1);
      assertThatThrownBy(job::commitNext).hasMessageContainingAll(keys, "on-missing-files");

      onMissing = OnMissingFiles.SKIP;
      start(1);
      job.commitAll();
      assertRows("1 a", "2 c");
    }

    @Test
    void randomInterleavingsKeepTheTableEqualToAMap() throws IOException {
      Random random = new Random(Long.getLong("frazil.seed", 0) + format);
      Deque<List<String>> waiting = new ArrayDeque<>();
      Map<Snapshot, List<String>> history = new LinkedHashMap<>();
      List<String> expected = new ArrayList<>(each("# first", 1, 5));
      accounts.append(expected);
      start(2);
      for (int step = 0; step < Integer.getInteger("frazil.steps", 80); step++) {
        String state = "s" + step;
        history.put(accounts.head(), List.copyOf(expected));
        switch (random.nextInt(14)) {
          case 0 -> start(1 + random.nextInt(3));
          case 1 -> {
            if (!expected.isEmpty()) {
              accounts.compact();
            }
          }
          case 2 -> {
            expected.add(random.nextInt(12) + " " + state);
            accounts.append(expected.get(expected.size() - 1));
          }
          case 3 -> accounts.expireAllButHead();
          case 4 -> {
            Snapshot parent =
                accounts.head().parentId() == null
                    ? null
                    : accounts.table().snapshot(accounts.head().parentId());
            if (history.containsKey(parent)) {
              accounts.rollBackTo(parent);
              expected = new ArrayList<>(history.get(parent));
            }
          }
          case 5, 6, 7, 8 -> {
            waiting.add(
                random
                    .ints(4, 0, 12)
                    .mapToObj(id -> (random.nextInt(4) == 0 ? "-D " : "+U ") + id + " " + state)
                    .toList());
            job.checkpoint(waiting.getLast().toArray(String[]::new));
          }
          default -> {
            if (!waiting.isEmpty()) {
              job.commitNext();
              for (String change : waiting.remove()) {
                expected.removeIf(row -> row.startsWith(change.split(" ", -1)[1] + " "));
                if (change.startsWith("+")) {
                  expected.add(change.substring(3));
                }
              }
              assertThat(accounts.rows())
                  .as("step %d", step)
                  .containsExactlyInAnyOrderElementsOf(expected);
            }
          }
        }
      }
    }
  }
}
