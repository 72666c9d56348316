package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.internal.rows.BinaryRows;
import dev.frazil.flink.source.internal.ScanSource;
import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.transformations.SourceTransformation;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.operations.ModifyOperation;
import org.apache.flink.types.Row;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** Where Flink copies each row, a scan emits binary rows. */
class BinaryRowScanTest extends SqlTestBase {
  @Test
  void onlyStreamingModeWithoutObjectReuseGetsThem() {
    sql("CREATE TABLE t (id INT NOT NULL, at_time TIMESTAMP(6))");
    assertThat(emitsBinaryRows("t")).as("in batch mode").isFalse();

    openSession(EnvironmentSettings.inStreamingMode());
    assertThat(emitsBinaryRows("t")).isTrue();

    set("pipeline.object-reuse", true);
    assertThat(emitsBinaryRows("t")).as("with object reuse").isFalse();
  }

  @Test
  void aCopyOfEveryTypeHoldsTheSameRows() {
    // Flink would cut times to milliseconds.
    Schema schema =
        new Schema(
            RandomSchemas.everyPrimitive(3).columns().stream()
                .filter(field -> BinaryRows.supports(List.of(field)))
                .filter(field -> !field.type().equals(Types.TimeType.get()))
                .toList());
    Map<String, String> properties = Map.of("format-version", "3");
    Table original =
        iceberg.createTable(identifier("t"), schema, PartitionSpec.unpartitioned(), properties);
    iceberg.createTable(identifier("copied"), schema, PartitionSpec.unpartitioned(), properties);
    Reference.append(original, RandomRecords.generate(original.schema(), 5_000, 1));
    openSession(EnvironmentSettings.inStreamingMode());

    sql("INSERT INTO copied SELECT * FROM t");

    assertThat(emitsBinaryRows("t")).isTrue();
    assertThat(NormalForm.sortedRows(schema, Reference.read(table("copied"))))
        .isEqualTo(NormalForm.sortedRows(schema, Reference.read(original)));
  }

  @Test
  void aTimestampThatIsDeclaredWithFewerDigitsKeepsItsValue() {
    openSession(EnvironmentSettings.inStreamingMode());
    sql("CREATE TABLE t (ts TIMESTAMP(3), WATERMARK FOR ts AS ts)");
    LocalDateTime time = LocalDateTime.parse("2024-03-10T02:30:00.123");
    Reference.append(table("t"), List.of(record(table("t"), time)));

    assertThat(sql("SELECT * FROM t")).containsExactly(Row.of(time));
    assertThat(emitsBinaryRows("t")).isFalse();
  }

  private boolean emitsBinaryRows(String table) {
    Planner planner = ((TableEnvironmentImpl) session).getPlanner();
    ModifyOperation insert =
        (ModifyOperation)
            planner
                .getParser()
                .parse("INSERT INTO %1$s SELECT * FROM %1$s".formatted(table))
                .get(0);
    return planner.translate(List.of(insert)).get(0).getTransitivePredecessors().stream()
        .filter(SourceTransformation.class::isInstance)
        .map(source -> (ScanSource) ((SourceTransformation<?, ?, ?>) source).getSource())
        .findFirst()
        .orElseThrow()
        .spec()
        .binaryRows();
  }
}
