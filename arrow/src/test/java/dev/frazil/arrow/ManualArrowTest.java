package dev.frazil.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of docs/arrow.md. */
class ManualArrowTest {
  private static final Types.StructType CUSTOMER =
      Types.StructType.of(Types.NestedField.optional(4, "city", Types.StringType.get()));
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "customer", CUSTOMER),
          Types.NestedField.optional(3, "total", Types.IntegerType.get()));

  private final List<Object> seen = new ArrayList<>();
  private Table table;

  @BeforeEach
  void storeTwoOrders(@TempDir Path folder) {
    table = TempTables.create(folder, SCHEMA);
    Record order =
        GenericRecord.create(SCHEMA)
            .copy("customer", GenericRecord.create(CUSTOMER).copy("city", "Oslo"));
    Reference.append(
        table, List.of(order.copy("id", 1L, "total", 100), order.copy("id", 2L, "total", 101)));
  }

  @Test
  void scan() throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader reader =
            ArrowScan.of(table)
                .select("id", "customer.city", "_file")
                .filter(Expressions.greaterThan("total", 100))
                .parallelism(4)
                .open(allocator)) {
      while (reader.loadNextBatch()) {
        process(reader.getVectorSchemaRoot());
      }
    }

    assertThat(seen).containsExactly(2L);
  }

  @Test
  void queryWithDuckDb() throws SQLException, IOException {
    try (BufferAllocator allocator = new RootAllocator();
        DuckDBConnection duckDbConnection = DuckDbTest.connect();
        Statement statement = duckDbConnection.createStatement()) {
      try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator)) {
        Data.exportArrayStream(allocator, ArrowScan.of(table).open(allocator), stream);
        duckDbConnection.registerArrowStream("orders", stream);
        process(statement.executeQuery("SELECT count(*) FROM orders"));
      }
    }

    assertThat(seen).containsExactly(2L);
  }

  @Test
  void append() throws IOException {
    try (BufferAllocator allocator = new RootAllocator();
        ArrowReader reader = ArrowScan.of(table).open(allocator)) {
      reader.loadNextBatch();
      VectorSchemaRoot root = reader.getVectorSchemaRoot();

      try (ArrowAppend append = ArrowAppend.open(table)) {
        append.write(root);
        append.commit();
      }
    }

    assertThat(Reference.read(table))
        .map(row -> row.get(0))
        .containsExactlyInAnyOrder(1L, 2L, 1L, 2L);
  }

  private void process(VectorSchemaRoot batch) {
    for (int row = 0; row < batch.getRowCount(); row++) {
      seen.add(batch.getVector("id").getObject(row));
    }
  }

  private void process(ResultSet result) throws SQLException {
    try (result) {
      while (result.next()) {
        seen.add(result.getLong(1));
      }
    }
  }
}
