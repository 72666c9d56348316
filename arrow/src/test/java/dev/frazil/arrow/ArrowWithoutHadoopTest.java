package dev.frazil.arrow;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.engine.contract.ReferenceDeletes;
import dev.frazil.testing.ChildJvm;
import dev.frazil.testing.data.PlainFileIO;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrowWithoutHadoopTest {
  private static final Schema SCHEMA =
      new Schema(required(1, "id", Types.LongType.get()), optional(2, "s", Types.StringType.get()));
  private static final Schema KEY = SCHEMA.select("id");

  @TempDir Path folder;

  @Test
  void appliesEveryKindOfDeleteAndAppends() throws Exception {
    new ChildJvm(folder)
        .withoutHadoop()
        .run(Job.class, folder.toString(), tableWithDeletes("2"), tableWithDeletes("3"));
  }

  /** Returns the metadata file of a table that is left with the ids 0, 2 and 4. */
  private String tableWithDeletes(String format) throws IOException {
    Table table =
        TempTables.create(
            folder, SCHEMA, PartitionSpec.unpartitioned(), Map.of("format-version", format));
    DataFile file = Reference.append(table, RandomRecords.generate(SCHEMA, 5, 1)).get(0);
    ReferenceDeletes.deletePositions(table, Map.of(file, List.of(1L)));
    ReferenceDeletes.deleteKeys(
        table, file, KEY, List.of(GenericRecord.create(KEY).copy("id", 3L)));
    return TableUtil.metadataFileLocation(table);
  }

  /** Copies each given table to a new one, in a JVM that has no Hadoop. */
  static final class Job {
    public static void main(String[] arguments) throws IOException {
      assertThatThrownBy(() -> Class.forName("org.apache.hadoop.fs.Path"))
          .isInstanceOf(ClassNotFoundException.class);
      for (String metadata : List.of(arguments).subList(1, arguments.length)) {
        copy(
            new BaseTable(new StaticTableOperations(metadata, new PlainFileIO()), "source"),
            TempTables.create(Path.of(arguments[0]), SCHEMA));
      }
    }

    private static void copy(Table source, Table target) throws IOException {
      try (BufferAllocator allocator = new RootAllocator();
          ArrowReader reader = ArrowScan.of(source).parallelism(2).open(allocator);
          ArrowAppend append = ArrowAppend.open(target)) {
        append.write(reader);
        append.commit();

        assertThat(ArrowRows.sorted(KEY, ArrowScan.of(target).select("id").open(allocator)))
            .containsExactly(List.of(0L), List.of(2L), List.of(4L));
      }
    }
  }
}
