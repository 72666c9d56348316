package dev.frazil.flink.sink.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.batch.Batch;
import dev.frazil.flink.internal.rows.BatchAppender;
import dev.frazil.flink.internal.rows.BatchRow;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sink.testing.Lake;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A change finds the row that Iceberg's own writer has stored, whatever the type of the key. */
class KeyTypesTest {
  private static final List<Integer> KEY = List.of(1);
  private static final int ROWS = 12;

  static Stream<Type> types() {
    return RandomSchemas.primitiveTypes(3).stream()
        .filter(type -> type.typeId() != Type.TypeID.FLOAT && type.typeId() != Type.TypeID.DOUBLE);
  }

  @ParameterizedTest
  @MethodSource("types")
  void aChangeHasTheKeyAndTheWriterOfItsStoredRowAndKeepsItsFileInRange(
      Type type, @TempDir Path folder) throws IOException {
    Schema schema = new Schema(Types.NestedField.optional(1, "k", type));
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    try (Lake lake = new Lake(Lake.Kind.JDBC, folder)) {
      Table table =
          lake.create(
              "keyed",
              schema,
              (type.typeId() == Type.TypeID.BOOLEAN ? spec.identity("k") : spec.bucket("k", 3))
                  .build(),
              Map.of("format-version", "3"));
      List<DataFile> files = Reference.append(table, records(schema));
      List<String> checked = new ArrayList<>();

      new KeyScan(table, KEY)
          .readWhole(
              files,
              (file, stored, keys) -> {
                BatchRow row = BatchRow.over(stored, 1);
                row.refresh();
                for (int key = 0; key < keys.count(); key++) {
                  BatchAppender change =
                      BatchAppender.projecting(FlinkTypes.toFlink(schema), new Batch(schema, 1));
                  change.append(row.moveTo(stored.selection()[key]));
                  Keys changed = new KeyEncoder(schema, KEY).encode(change.batch());
                  String expected = keyAndWriter(table, stored, keys, key);

                  assertThat(keyAndWriter(table, change.batch(), changed, 0)).isEqualTo(expected);
                  assertThat(filesInRange(table, changed)).contains(file.location());
                  checked.add(expected);
                }
              });

      assertThat(checked).hasSize(ROWS);
    }
  }

  /** Flink has no time finer than a millisecond. */
  private static List<Record> records(Schema schema) {
    return RandomRecords.generate(schema, ROWS, 1).stream()
        .map(
            record ->
                record.get(0) instanceof LocalTime time
                    ? record.copy("k", time.truncatedTo(ChronoUnit.MILLIS))
                    : record)
        .toList();
  }

  private static String keyAndWriter(Table table, Batch batch, Keys keys, int key) {
    int[] codes = new int[batch.capacity()];
    new KeyRouting(KEY, table.spec()).router(table.schema()).route(batch, keys, codes);
    return "%d %s %d"
        .formatted(
            keys.hash(key),
            HexFormat.of()
                .formatHex(keys.bytes(), keys.start(key), keys.start(key) + keys.length(key)),
            codes[batch.selection()[key]]);
  }

  private static List<String> filesInRange(Table table, Keys keys) {
    KeyRange range = new KeyRange(KEY);
    range.add(keys);
    List<String> locations = new ArrayList<>();
    table
        .newScan()
        .filter(range.filter(table.schema()))
        .planFiles()
        .forEach(task -> locations.add(task.file().location()));
    return locations;
  }
}
