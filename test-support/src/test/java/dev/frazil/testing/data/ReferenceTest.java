package dev.frazil.testing.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReferenceTest {
  @TempDir Path folder;

  @Test
  void everyPrimitiveSurvivesIcebergsOwnRoundTrip() {
    assertRoundTrip(RandomSchemas.everyPrimitive(3), 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
  void randomSchemasSurviveIcebergsOwnRoundTrip(int seed) {
    assertRoundTrip(RandomSchemas.flat(seed, 2 + seed % 2), seed);
    assertRoundTrip(RandomSchemas.nested(seed, 2 + seed % 2), seed);
  }

  private void assertRoundTrip(Schema schema, long seed) {
    PartitionSpec spec = PartitionSpec.builderFor(schema).bucket(RandomSchemas.ID, 2).build();
    Table table = TempTables.create(folder, schema, spec, Map.of());
    List<Record> records = RandomRecords.generate(schema, 200, seed);

    assertThat(Reference.append(table, records)).hasSize(2);

    assertThat(table.schema().asStruct()).isEqualTo(schema.asStruct());
    assertThat(NormalForm.sortedRows(schema, Reference.read(table)))
        .isEqualTo(NormalForm.sortedRows(schema, records))
        .isNotEqualTo(NormalForm.sortedRows(schema, RandomRecords.generate(schema, 200, seed + 1)));
  }
}
