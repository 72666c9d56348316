package dev.frazil.flink.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.source.internal.scan.ScanSpec;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadOptionsTest {
  @RegisterExtension final Warehouse warehouse = new Warehouse();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          snapshotid=1                          | Did you mean 'snapshot-id'?
          frazil.scan.engin=auto                | Did you mean 'frazil.scan.engine'?
          frazil.scan.engine=quick              | vectorized
          write-format=orc                      | do not apply to reading a table
          streaming=yes                         | Option streaming cannot be 'yes'
          table.exec.iceberg.split-assigner-type=x | SIMPLE
          split-size=0                          | Option split-size must be at least 1
          snapshot-id=5                         | Table lake.db.t has no snapshot 5
          tag=v9                                | has no branch or tag 'v9'
          branch=dev                            | has no branch or tag 'dev'
          as-of-timestamp=1700000000            | is in epoch milliseconds
          snapshot-id=5,as-of-timestamp=1       | cannot be used together
          streaming=true,tag=v1                 | Options streaming and tag cannot be used together
          streaming=true,snapshot-id=1          | cannot be used together
          streaming=true,as-of-timestamp=1      | cannot be used together
          streaming=true,end-snapshot-id=1      | cannot be used together
          streaming=true,end-tag=v1             | cannot be used together
          start-snapshot-id=1,start-tag=v1      | cannot be used together
          end-snapshot-id=1,end-tag=v1          | cannot be used together
          streaming=true,start-snapshot-id=1,start-snapshot-timestamp=1 | cannot be used together
          streaming=true,starting-strategy=INCREMENTAL_FROM_SNAPSHOT_TIMESTAMP | needs start-snapshot-timestamp
          frazil.scan.changes=all               | appends-only
          start-snapshot-timestamp=1            | needs 'streaming'='true'
          streaming=true,monitor-interval=0s    | must be at least 1 ms
          streaming=true,starting-strategy=INCREMENTAL_FROM_SNAPSHOT_ID | needs start-snapshot-id
          streaming=true,starting-strategy=TABLE_SCAN_THEN_INCREMENTAL,start-snapshot-id=1 | goes with
          """)
  void aMistakeIsRefusedWhenTheJobIsBuilt(String options, String message) {
    Warehouse.append(warehouse.create("t"), 1, 1);
    FrazilSource.Builder source = warehouse.source("t");
    for (String option : options.split(",")) {
      source.set(option.split("=")[0], option.split("=")[1]);
    }

    assertThatThrownBy(source::build).hasMessageContaining(message);
  }

  @Test
  void anOptionBeatsFlinksConfigurationWhichBeatsTheTablesProperty() {
    warehouse.create(
        "t",
        Warehouse.SCHEMA,
        PartitionSpec.unpartitioned(),
        Map.of("read.split.target-size", "1000"));
    FrazilSource.Builder source = warehouse.source("t");
    assertThat(Warehouse.spec(source).planning().splitBytes()).isEqualTo(1000);

    source.flinkConfig(Configuration.fromMap(Map.of("connector.iceberg.split-size", "2000")));
    assertThat(Warehouse.spec(source).planning().splitBytes()).isEqualTo(2000);

    source.set("split-size", " 3 KB ");
    assertThat(Warehouse.spec(source).planning().splitBytes()).isEqualTo(3072);
  }

  @ParameterizedTest
  @CsvSource({
    "streaming, true,",
    "starting-strategy, TABLE_SCAN_THEN_INCREMENTAL, streaming=true",
    "monitor-interval, 7 s,",
    "max-planning-snapshot-count, 7,",
    "max-allowed-planning-failures, -1,",
    "split-size, 7,",
    "split-lookback, 7,",
    "split-file-open-cost, 7,",
    "case-sensitive, true,",
    "include-column-stats, true,",
    "limit, 7,",
    "watermark-column, id,",
    "watermark-column-time-unit, SECONDS, watermark-column=id"
  })
  void flinksConfigurationDoesWhatTheOptionDoes(String option, String value, String beside) {
    warehouse.create("t");
    FrazilSource.Builder source = warehouse.source("t");
    if (beside != null) {
      source.set(beside.split("=")[0], beside.split("=")[1]);
    }
    List<Object> unset = choices(source);

    List<Object> configured =
        choices(
            source.flinkConfig(
                Configuration.fromMap(Map.of("connector.iceberg." + option, value))));

    assertThat(configured)
        .isNotEqualTo(unset)
        .isEqualTo(choices(source.flinkConfig(new Configuration()).set(option, value)));
  }

  private static List<Object> choices(FrazilSource.Builder source) {
    ScanSpec spec = Warehouse.spec(source);
    return List.of(
        spec.snapshots(), spec.planning(), spec.rows().caseSensitive(), spec.rows().limit());
  }

  @Test
  void keyColumnsNeedAChangelog() {
    warehouse.create("t");

    assertThatThrownBy(warehouse.source("t").streaming(true).keyColumns("id")::build)
        .hasMessageContaining("Only a changelog has key columns");
  }

  @Test
  void aProjectionWhoseIdsMeanOtherColumnsIsRefused() {
    warehouse.create("t");
    Schema nameUnderTheWrongId =
        new Schema(Types.NestedField.optional(1, "name", Types.StringType.get()));

    assertThatThrownBy(warehouse.source("t").project(nameUnderTheWrongId)::build)
        .hasMessageContaining("not in the table's schema");
    assertThatThrownBy(warehouse.source("t").select("nmae")::build)
        .hasMessageContaining("The columns are [id, name]");
  }
}
