package dev.frazil.flink.internal.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypeMappingTest {
  private static RowType row(String fields) {
    return (RowType)
        LogicalTypeParser.parse("ROW<" + fields + ">", TypeMappingTest.class.getClassLoader());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TINYINT              | int              | INT
          BIGINT NOT NULL      | long             | BIGINT NOT NULL
          DECIMAL(38, 2)       | decimal(38, 2)   | DECIMAL(38, 2)
          CHAR(3)              | string           | STRING
          BINARY(4)            | fixed[4]         | BINARY(4)
          VARBINARY(4)         | binary           | BYTES
          TIME(3)              | time             | TIME(0)
          TIMESTAMP(3)         | timestamp        | TIMESTAMP(6)
          TIMESTAMP(7)         | timestamp_ns     | TIMESTAMP(9)
          TIMESTAMP_LTZ(6)     | timestamptz      | TIMESTAMP_LTZ(6)
          TIMESTAMP_LTZ(9)     | timestamptz_ns   | TIMESTAMP_LTZ(9)
          ARRAY<INT NOT NULL>  | list<int>        | ARRAY<INT NOT NULL>
          MAP<STRING, DATE>    | map<string, date> | MAP<STRING NOT NULL, DATE>
          MULTISET<STRING>     | map<string, int> | MAP<STRING NOT NULL, INT NOT NULL>
          ROW<a FLOAT>         | struct<2: a: optional float> | ROW<a FLOAT>
          """)
  void aColumnGoesToIcebergAndBack(String declared, String stored, String readBack) {
    Schema schema = IcebergTypes.toIceberg(row("c " + declared + " 'a comment'"));

    assertThat(schema.findType("c")).hasToString(stored);
    assertThat(FlinkTypes.toFlink(schema).getFields())
        .isEqualTo(row("c " + readBack + " 'a comment'").getFields());
  }

  @Test
  void aTypeThatIcebergLacksIsRefusedWithItsColumn() {
    assertThatThrownBy(() -> IcebergTypes.toIceberg(row("a ROW<b ARRAY<INTERVAL DAY>>")))
        .hasMessageContaining("Column a.b.element has the type INTERVAL DAY");
  }
}
