package dev.frazil.flink.sql;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "object reuse {0}")
@ValueSource(booleans = {false, true})
class TypesTest extends SqlTestBase {
  @Parameter boolean objectReuse;

  @BeforeEach
  void setObjectReuse() {
    set("pipeline.object-reuse", objectReuse);
  }

  @Test
  void timeZonesShiftNoValueAndPruneNoWrongFile() {
    Schema schema =
        new Schema(
            optional(1, "ts", Types.TimestampType.withoutZone()),
            optional(2, "ltz", Types.TimestampType.withZone()));
    iceberg.createTable(
        identifier("t"), schema, PartitionSpec.builderFor(schema).day("ltz").build());
    Row row =
        Row.of(LocalDateTime.parse("2024-03-10T02:30"), Instant.parse("2024-03-09T17:30:00Z"));
    TimeZone original = TimeZone.getDefault();
    try {
      moveTo("Asia/Tokyo");
      sql(
          "INSERT INTO t VALUES (TIMESTAMP '2024-03-10 02:30:00', CAST('2024-03-10 02:30:00' AS TIMESTAMP_LTZ(6)))");
      moveTo("America/New_York");

      assertThat(sql("SELECT * FROM t")).containsExactly(row);
      assertThat(sql("SELECT * FROM t WHERE ts = TIMESTAMP '2024-03-10 02:30:00'"))
          .containsExactly(row);
      assertThat(sql("SELECT * FROM t WHERE ltz = CAST('2024-03-09 12:30:00' AS TIMESTAMP_LTZ(6))"))
          .containsExactly(row);
    } finally {
      TimeZone.setDefault(original);
    }
    assertThat(firstPartitionValue("t", Integer.class))
        .isEqualTo((int) LocalDate.parse("2024-03-09").toEpochDay());
  }

  private void moveTo(String zone) {
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    set("table.local-time-zone", zone);
  }

  @Test
  void uuidIsItsSixteenBytes() {
    UUID uuid = UUID.fromString("f0e1d2c3-b4a5-4697-8879-6a5b4c3d2e1f");
    String hex = uuid.toString().replace("-", "");
    byte[] bytes = HexFormat.of().parseHex(hex);
    Schema schema = new Schema(optional(1, "u", Types.UUIDType.get()));
    iceberg.createTable(identifier("plain"), schema);
    iceberg.createTable(
        identifier("bucketed"), schema, PartitionSpec.builderFor(schema).bucket("u", 8).build());

    sql("INSERT INTO plain VALUES (x'%s'), (CAST(NULL AS BINARY(16)))", hex);
    sql("INSERT INTO bucketed SELECT * FROM plain WHERE u IS NOT NULL");

    assertThat(values("SELECT u FROM plain")).containsExactlyInAnyOrder(bytes, null);
    assertThat(values("SELECT u FROM bucketed WHERE u = x'%s'", hex)).containsExactly(bytes);
    assertThat(Reference.read(table("plain")))
        .extracting(row -> row.get(0))
        .containsExactlyInAnyOrder(uuid, null);
    assertThat(
            Reference.read(
                IcebergGenerics.read(table("bucketed")).where(Expressions.equal("u", uuid))))
        .extracting(row -> row.get(0))
        .containsExactly(uuid);
  }

  @Test
  void multisetsAndNestedMapsComeBack() {
    sql("CREATE TABLE bags (bag MULTISET<STRING>)");
    sql("INSERT INTO bags SELECT COLLECT(w) AS bag FROM (VALUES ('p'), ('p'), ('q')) AS v (w)");
    sql("CREATE TABLE maps (id INT, m MAP<STRING, ARRAY<INT>>)");
    Map<String, Integer[]> full = Map.of("a", new Integer[] {1, null}, "b", new Integer[0]);
    // SQL has no literal for an empty array or map.
    sql(
        """
        INSERT INTO maps VALUES
          (1, MAP['a', ARRAY[1, CAST(NULL AS INT)], 'b', ARRAY_REMOVE(ARRAY[1], 1)]),
          (3, CAST(NULL AS MAP<STRING, ARRAY<INT>>))""");
    session.createTemporaryFunction("no_entries", NoEntries.class);
    sql("INSERT INTO maps VALUES (2, no_entries())");

    assertThat(Reference.read(table("bags")).get(0).get(0)).isEqualTo(Map.of("p", 2, "q", 1));
    assertThat(table("bags").properties()).containsEntry("frazil.column.0.multiset", "bag");
    assertThat(values("SELECT bag FROM bags")).containsExactly(Map.of("p", 2, "q", 1));
    assertThat(sql("SELECT * FROM maps"))
        .containsExactlyInAnyOrder(Row.of(1, full), Row.of(2, Map.of()), Row.of(3, null));
  }

  public static final class NoEntries extends ScalarFunction {
    public Map<String, Integer[]> eval() {
      return Map.of();
    }
  }

  @Test
  void filtersTreatNullAndNanAsFlinkDoes() {
    sql("CREATE TABLE t (id INT, x DOUBLE, n INT)");
    Table table = table("t");
    for (Record row :
        List.of(
            record(table, 1, 1.0, 1),
            record(table, 2, Double.NaN, 2),
            record(table, 3, null, null),
            record(table, 4, 9.0, 3))) {
      Reference.append(table, List.of(row));
    }
    assertThat(values("SELECT id FROM t WHERE n NOT IN (1, 2)")).containsExactly(4);
    assertThat(values("SELECT id FROM t WHERE n <> 1")).containsExactlyInAnyOrder(2, 4);
    assertThat(values("SELECT id FROM t WHERE n NOT IN (1, NULL)")).isEmpty();

    List<String> conditions = new ArrayList<>();
    for (String operator : List.of("=", "<>", "<", "<=", ">", ">=")) {
      for (String value : List.of("5.0", "5e0", "CAST('NaN' AS DOUBLE)")) {
        conditions.add("x %s %s".formatted(operator, value));
        conditions.add("NOT (x %s %s)".formatted(operator, value));
      }
    }
    new FilterOracle(this, "t").assertSameRows(conditions);
  }

  @Test
  void timeIsStoredInMicrosecondsAndDecimalBoundsKeepTheirSign() {
    sql(
        "CREATE TABLE t (clock TIME, a DECIMAL(9, 2), b DECIMAL(18, 2), c DECIMAL(38, 2)) PARTITIONED BY (clock)");
    sql("INSERT INTO t VALUES (TIME '13:14:15', -0.01, -0.01, -0.01)");
    sql("INSERT INTO t VALUES (TIME '13:14:15', 7.25, 7.25, 7.25)");
    BigDecimal low = new BigDecimal("-0.01");
    BigDecimal high = new BigDecimal("7.25");

    assertThat(firstPartitionValue("t", Long.class)).isEqualTo(47_655_000_000L);
    for (String column : List.of("a", "b", "c")) {
      assertThat(
              sql(
                  "SELECT clock, a FROM t WHERE %1$s = 7.25 UNION ALL SELECT clock, a FROM t WHERE %1$s < 0",
                  column))
          .containsExactlyInAnyOrder(
              Row.of(LocalTime.of(13, 14, 15), high), Row.of(LocalTime.of(13, 14, 15), low));
      assertThat(
              Reference.read(
                  IcebergGenerics.read(table("t")).where(Expressions.equal(column, high))))
          .extracting(row -> row.getField(column))
          .containsExactly(high);
      assertThat(
              Reference.read(
                  IcebergGenerics.read(table("t"))
                      .where(Expressions.lessThan(column, new BigDecimal("0.00")))))
          .extracting(row -> row.getField(column))
          .containsExactly(low);
    }
  }

  @Test
  void copyOfARandomTableHoldsTheSameRows() {
    for (long seed = 0; seed < 4; seed++) {
      Schema schema =
          withoutTime(seed == 0 ? RandomSchemas.everyPrimitive(3) : RandomSchemas.nested(seed, 3));
      Map<String, String> properties = Map.of("format-version", "3");
      Table original =
          iceberg.createTable(
              identifier("original" + seed), schema, PartitionSpec.unpartitioned(), properties);
      iceberg.createTable(
          identifier("copy" + seed), schema, PartitionSpec.unpartitioned(), properties);
      Reference.append(original, RandomRecords.generate(original.schema(), 300, seed));

      sql("INSERT INTO copy%1$d SELECT * FROM original%1$d", seed);

      assertThat(rowsOf(table("copy" + seed))).as("seed %d", seed).isEqualTo(rowsOf(original));
    }
  }

  /** Flink would cut times to milliseconds. */
  private static Schema withoutTime(Schema schema) {
    return new Schema(
        schema.columns().stream()
            .filter(column -> TypeUtil.find(column.type(), Types.TimeType.get()::equals) == null)
            .toList());
  }

  private static List<List<Object>> rowsOf(Table table) {
    return NormalForm.sortedRows(table.schema(), Reference.read(table));
  }

  private <T> T firstPartitionValue(String name, Class<T> type) {
    Table table = table(name);
    return table
        .currentSnapshot()
        .addedDataFiles(table.io())
        .iterator()
        .next()
        .partition()
        .get(0, type);
  }
}
