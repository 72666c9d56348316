package dev.frazil.benchmarks.driver.data;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.checksum.RowDataHasher;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Map;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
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
  void aChecksumSurvivesAsText() {
    Checksum checksum = new Checksum(6_001_215, -5);
    assertThat(Checksum.parse(checksum.toString())).isEqualTo(checksum);
  }
}
