package dev.frazil.flink.maintenance.internal.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.maintenance.internal.plan.Pace;
import dev.frazil.flink.maintenance.internal.plan.Task;
import dev.frazil.flink.maintenance.internal.rewrite.RewriteGoal;
import dev.frazil.testing.data.TempTables;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.configuration.Configuration;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TriggersTest {
  private static final Set<Task> REWRITE = Set.of(Task.REWRITE);
  private static final String SCHEDULE = "frazil.maintenance.rewrite.schedule.";

  private Table table;
  private Triggers triggers;

  @BeforeEach
  void create(@TempDir Path folder) {
    table =
        TempTables.create(
            folder, new Schema(Types.NestedField.required(1, "id", Types.LongType.get())));
  }

  private void watch(String option, String value) {
    Pace pace = Pace.of(Options.of(Map.of(option, value), new Configuration()));
    triggers = new Triggers(REWRITE, pace, Instant.EPOCH);
  }

  private Triggers.Due afterFiveDeletes(boolean byEquality) {
    FileMetadata.Builder file =
        FileMetadata.deleteFileBuilder(table.spec())
            .withPath(UUID.randomUUID() + ".parquet")
            .withFileSizeInBytes(1)
            .withRecordCount(5);
    table
        .newRowDelta()
        .addDeletes((byEquality ? file.ofEqualityDeletes(1) : file.ofPositionDeletes()).build())
        .commit();
    triggers.observe(table, SnapshotRef.MAIN_BRANCH);
    return triggers.takeDue(REWRITE, Instant.EPOCH);
  }

  @ParameterizedTest
  @CsvSource({
    "pos-delete-file-count, 2, false",
    "pos-delete-record-count, 10, false",
    "eq-delete-file-count, 2, true",
    "eq-delete-record-count, 10, true"
  })
  void aCountOfDeletesStartsACompactionThatFolds(String key, String count, boolean byEquality) {
    watch(SCHEDULE + key, count);

    assertThat(afterFiveDeletes(!byEquality).tasks()).isEmpty();
    for (int round = 0; round < 2; round++) {
      assertThat(afterFiveDeletes(byEquality).tasks()).isEmpty();
      assertThat(afterFiveDeletes(byEquality))
          .isEqualTo(new Triggers.Due(REWRITE, RewriteGoal.PACK_AND_FOLD));
    }
  }

  @Test
  void otherwiseItFoldsAtFirstAndWhenEqualityDeletesHaveStoppedComing() {
    watch("flink-maintenance.rewrite.schedule.commit-count", "1");

    assertThat(afterFiveDeletes(true).goal()).isEqualTo(RewriteGoal.PACK_AND_FOLD);
    assertThat(afterFiveDeletes(true).goal()).isEqualTo(RewriteGoal.PACK);
    assertThat(afterFiveDeletes(false).goal()).isEqualTo(RewriteGoal.PACK_AND_FOLD);
  }
}
