package dev.frazil.benchmarks.driver.data;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.checksum.RowDataHasher;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Map;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class RecordChecksumTest {
  @Test
  void recordsAndFlinkRowsOfTheSameValuesAgree() {
    GenericRecord nulls =
        GenericRecord.create(
            new Schema(
                optional(1, "i", Types.IntegerType.get()),
                optional(2, "l", Types.LongType.get()),
                optional(3, "n", Types.DecimalType.of(15, 2)),
                optional(4, "d", Types.DateType.get()),
                optional(5, "s", Types.StringType.get())));
    RecordChecksum records = new RecordChecksum();
    records.add(nulls);
    records.add(
        nulls.copy(
            Map.of(
                "i",
                -1,
                "l",
                Long.MIN_VALUE,
                "n",
                new BigDecimal("-12.34"),
                "d",
                LocalDate.of(1969, 12, 30),
                "s",
                "naïve, and long")));

    RowDataHasher hasher =
        new RowDataHasher(
            (RowType)
                LogicalTypeParser.parse(
                    "ROW<i INT, l BIGINT, n DECIMAL(15, 2), d DATE, s STRING>",
                    getClass().getClassLoader()));
    GenericRowData values =
        GenericRowData.of(
            -1,
            Long.MIN_VALUE,
            DecimalData.fromUnscaledLong(-1234, 15, 2),
            -2,
            StringData.fromString("naïve, and long"));
    assertThat(records.total())
        .isEqualTo(new Checksum(2, hasher.hash(values) + hasher.hash(new GenericRowData(5))));
  }

  @Test
  void nestedRecordsAndFlinkRowsAgreeAndEveryElementCounts() {
    Types.StructType point = Types.StructType.of(optional(4, "x", Types.IntegerType.get()));
    Record record =
        GenericRecord.create(
            new Schema(
                optional(1, "points", Types.ListType.ofOptional(3, point)),
                optional(
                    2,
                    "m",
                    Types.MapType.ofOptional(
                        5, 6, Types.IntegerType.get(), Types.LongType.get()))));
    record.set(0, Arrays.asList(GenericRecord.create(point).copy("x", 7), null));
    record.set(1, Map.of(1, 10L, 2, 20L));
    RecordChecksum records = new RecordChecksum();
    records.add(record);

    long expected = records.total().sum();
    assertThat(nestedHash(7, Map.of(2, 20L, 1, 10L))).isEqualTo(expected);
    assertThat(nestedHash(8, Map.of(2, 20L, 1, 10L))).isNotEqualTo(expected);
    assertThat(nestedHash(7, Map.of(2, 10L, 1, 20L))).isNotEqualTo(expected);
  }

  private long nestedHash(int x, Map<Integer, Long> map) {
    RowType type =
        (RowType)
            LogicalTypeParser.parse(
                "ROW<points ARRAY<ROW<x INT>>, m MAP<INT, BIGINT>>", getClass().getClassLoader());
    return new RowDataHasher(type)
        .hash(
            GenericRowData.of(
                new GenericArrayData(new Object[] {GenericRowData.of(x), null}),
                new GenericMapData(map)));
  }

  @Test
  void aChecksumSurvivesAsText() {
    Checksum checksum = new Checksum(6_001_215, -5);
    assertThat(Checksum.parse(checksum.toString())).isEqualTo(checksum);
  }
}
