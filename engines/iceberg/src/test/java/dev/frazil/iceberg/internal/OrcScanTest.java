package dev.frazil.iceberg.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.contract.Scan;
import dev.frazil.engine.contract.ScanEngineContract;
import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OrcScanTest extends ScanEngineContract {
  @TempDir Path folder;

  @Override
  protected String engine() {
    return "iceberg";
  }

  @Override
  protected FileFormat format() {
    return FileFormat.ORC;
  }

  /** ORC does not store every timestamp as it is given, so Iceberg's reader is the judge here. */
  @Test
  @Override
  protected void readsEveryPrimitiveTypeInTheOrderOfTheFile() throws IOException {
    Schema schema = RandomSchemas.everyPrimitive(3);
    Table table =
        TempTables.create(
            folder, schema, PartitionSpec.unpartitioned(), Map.of("write.format.default", "orc"));
    Reference.append(table, RandomRecords.generate(schema, 1500, 1));

    assertThat(new Scan(table, engine()).rows())
        .hasSize(1500)
        .isEqualTo(NormalForm.rows(schema, Reference.read(table)));
  }
}
