package dev.frazil.vectorized.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB shares no code with Iceberg or parquet-java. */
class DuckDbReadsTest {
  private static Connection duckDb;

  @TempDir Path folder;

  @BeforeAll
  static void connect() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("autoload_known_extensions", "false");
    properties.setProperty("threads", "1");
    duckDb = DriverManager.getConnection("jdbc:duckdb:", properties);
  }

  @AfterAll
  static void disconnect() throws SQLException {
    duckDb.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
  void readsTheSameRowsAsFromIcebergsFile(int seed) throws Exception {
    compare(seed < 3 ? RandomSchemas.everyPrimitive(3) : RandomSchemas.flat(seed, 3), seed);
    compare(RandomSchemas.nested(seed, 3), seed);
  }

  @Test
  void findsEveryValueThroughStatisticsAndBloomFilters() throws Exception {
    Schema schema = RandomSchemas.everyPrimitive(2).select("id", "required_string", "required_int");
    List<Record> records = RandomRecords.generate(schema, 2000, 5);
    Map<String, String> properties =
        Map.of(
            "write.parquet.row-group-size-bytes", "4000",
            "write.parquet.bloom-filter-adaptive-enabled", "true",
            "write.parquet.bloom-filter-enabled.column.required_string", "true",
            "write.parquet.bloom-filter-enabled.column.required_int", "true");
    Table table = TempTables.create(folder, schema, PartitionSpec.unpartitioned(), properties);
    DataFile file = Writes.write(table, records).get(0);

    for (int row = 0; row < records.size(); row += 67) {
      for (String column : List.of("required_string", "required_int")) {
        Object value = records.get(row).getField(column);
        assertThat(query("SELECT id FROM read_parquet(?) WHERE " + column + " = ?", file, value))
            .isEqualTo(
                records.stream()
                    .filter(record -> record.getField(column).equals(value))
                    .map(record -> record.getField("id").toString())
                    .toList());
      }
    }
  }

  private void compare(Schema schema, int seed) throws Exception {
    List<Record> records = RandomRecords.generate(schema, 500, seed);
    Table table =
        TempTables.create(folder, schema, PartitionSpec.unpartitioned(), Writes.randomLayout(seed));
    DataFile actual = Writes.write(table, records).get(0);
    DataFile expected = Reference.write(TempTables.create(folder, schema), records).get(0);

    String allColumnsAsText = "SELECT t::VARCHAR FROM read_parquet(?) t";
    assertThat(query(allColumnsAsText, actual))
        .hasSameSizeAs(records)
        .isEqualTo(query(allColumnsAsText, expected));
  }

  private static List<String> query(String sql, DataFile file, Object... values)
      throws SQLException {
    try (PreparedStatement statement = duckDb.prepareStatement(sql)) {
      statement.setString(1, file.location());
      for (int index = 0; index < values.length; index++) {
        statement.setObject(index + 2, values[index]);
      }
      List<String> rows = new ArrayList<>();
      try (ResultSet result = statement.executeQuery()) {
        while (result.next()) {
          rows.add(result.getString(1));
        }
      }
      return rows;
    }
  }
}
