package dev.frazil.arrow;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.contract.ReferenceDeletes;
import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DuckDbTest extends ArrowFixture {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void seesThroughTheStreamWhatItSeesInTheFile(int seed) throws IOException, SQLException {
    Schema schema = seed == 0 ? RandomSchemas.everyPrimitive(2) : RandomSchemas.nested(seed, 2);
    Table table = table(schema);
    DataFile file = Reference.append(table, RandomRecords.generate(schema, 3000, seed)).get(0);
    ReferenceDeletes.deletePositions(table, Map.of(file, List.of(5L, 2999L)));
    probe.reset();

    try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator);
        DuckDBConnection duckDb = connect();
        Statement statement = duckDb.createStatement()) {
      Data.exportArrayStream(
          allocator, ArrowScan.of(table).batchRows(500).parallelism(2).open(allocator), stream);
      duckDb.registerArrowStream("streamed", stream);

      try (ResultSet result =
          statement.executeQuery(
              """
              SELECT count(*), count(*) FILTER (s IS NOT DISTINCT FROM f), sum(s.id)
              FROM streamed s JOIN read_parquet('%s') f ON s.id = f.id
              """
                  .formatted(file.location()))) {
        assertThat(result.next()).isTrue();
        assertThat(List.of(result.getLong(1), result.getLong(2), result.getLong(3)))
            .containsExactly(2998L, 2998L, 2999L * 3000 / 2 - 5 - 2999);
      }
    }
    assertThat(probe.calls(Operation.CREATE, "")).isEmpty();
  }

  @Test
  void fillsATableFromAQuery() throws IOException, SQLException {
    Schema schema =
        new Schema(
            required(1, "id", Types.LongType.get()),
            optional(2, "price", Types.DecimalType.of(20, 3)),
            optional(3, "tags", Types.ListType.ofOptional(5, Types.StringType.get())),
            optional(4, "seen", Types.TimestampType.withoutZone()));
    Table table = table(schema);

    try (DuckDBConnection duckDb = connect();
        Statement statement = duckDb.createStatement();
        DuckDBResultSet result =
            (DuckDBResultSet)
                statement.executeQuery(
                    """
                    SELECT ['é', NULL] AS tags, i::SMALLINT AS id, -1.5 AS price,
                           TIMESTAMP_S '1970-01-01 00:00:02' AS seen
                    FROM range(5000) t(i)
                    """);
        ArrowReader reader = (ArrowReader) result.arrowExportStream(allocator, 4096);
        ArrowAppend append = ArrowAppend.open(table)) {
      append.write(reader);
      append.commit();
    }

    assertThat(NormalForm.rows(schema, Reference.read(table)))
        .hasSize(5000)
        .endsWith(List.of(4999L, new BigDecimal("-1.500"), Arrays.asList("é", null), 2_000_000L));
  }

  static DuckDBConnection connect() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("temp_directory", "");
    return (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:", settings);
  }
}
