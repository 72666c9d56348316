package dev.frazil.iceberg.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.engine.contract.Scan;
import dev.frazil.testing.ChildJvm;
import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.TempTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WithoutHadoopTest {
  @TempDir Path folder;

  @Test
  void parquetAndAvroWorkAndTheRestNamesTheJarsToAdd() throws Exception {
    new ChildJvm(folder).withoutHadoop().run(Job.class, folder.toString());
  }

  /** Runs in a JVM that has no Hadoop. */
  static final class Job {
    public static void main(String[] arguments) throws IOException {
      assertThatThrownBy(() -> Class.forName("org.apache.hadoop.fs.Path"))
          .isInstanceOf(ClassNotFoundException.class);
      Path folder = Path.of(arguments[0]);
      String elsewhere = folder.resolve("elsewhere").toString();
      Schema schema = RandomSchemas.nested(1, 3);
      Table table =
          TempTables.create(
              folder,
              schema,
              PartitionSpec.builderFor(schema).bucket("id", 2).build(),
              Map.of("write.object-storage.enabled", "true", "write.data.path", elsewhere));
      List<Record> records = RandomRecords.generate(schema, 100, 1);

      Writes.append(table, FileFormat.PARQUET, "auto", records.subList(0, 50));
      Writes.append(table, FileFormat.AVRO, "auto", records.subList(50, 100));

      Scan scan = new Scan(table, "auto");
      assertThat(scan.sortedRows()).isEqualTo(NormalForm.sortedRows(schema, records));
      assertThat(scan.filesByEngine()).isEqualTo(Map.of("vectorized", 2L, "iceberg", 2L));
      assertThat(Scan.plan(table.newScan()))
          .allMatch(task -> task.file().location().startsWith(elsewhere));
      assertThatThrownBy(() -> Writes.append(table, FileFormat.ORC, "auto", records))
          .hasMessageContainingAll(table.name(), "ORC", "hadoop-client-api");
      assertThatThrownBy(new Scan(table, "iceberg")::rows)
          .hasMessageContainingAll(table.name(), "PARQUET", "hadoop-client-api");
    }
  }
}
