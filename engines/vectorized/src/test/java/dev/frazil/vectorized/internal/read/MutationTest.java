package dev.frazil.vectorized.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.ChildJvm;
import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.TempTables;
import dev.frazil.vectorized.internal.write.Writes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A damaged file of Frazil's gives the right rows or an error that names it. The reads run in a JVM
 * of their own, for its small heap. The property {@code frazil.seeds} sets the number of files.
 */
class MutationTest {
  private static final String LOCATION = "memory/damaged.parquet";
  private static final int ROWS = 240;
  private static final int ROUNDS = 25;

  @Test
  void endsInTheRightRowsOrAnErrorThatNamesTheFile(@TempDir Path folder) throws Exception {
    new ChildJvm(folder)
        .options("-Xmx256m")
        .run(MutationTest.class, folder.toString(), System.getProperty("frazil.seeds", "10"));
  }

  public static void main(String[] arguments) throws IOException {
    List<String> failures = new ArrayList<>();
    for (int seed = 0; seed < Integer.parseInt(arguments[1]); seed++) {
      try {
        mutate(Path.of(arguments[0]), seed);
      } catch (AssertionError | RuntimeException e) {
        failures.add("seed %d: %.700s".formatted(seed, Throwables.getStackTrace(e)));
      }
    }
    assertThat(failures).isEmpty();
  }

  private static void mutate(Path folder, int seed) throws IOException {
    Schema schema = seed % 2 == 0 ? RandomSchemas.flat(seed, 3) : RandomSchemas.nested(seed, 3);
    Map<String, String> layout = new HashMap<>(Writes.randomLayout(seed));
    layout.put("write.parquet.page-row-limit", "40");
    layout.put("write.parquet.bloom-filter-enabled.column.id", "true");
    layout.put("write.parquet.bloom-filter-max-bytes", "256");
    Table table = TempTables.create(folder, schema, PartitionSpec.unpartitioned(), layout);
    List<Record> records = RandomRecords.generate(schema, ROWS, seed);
    byte[] file;
    try (InputStream in =
        table.io().newInputFile(Writes.write(table, records).get(0)).newStream()) {
      file = in.readAllBytes();
    }
    List<List<Object>> all = NormalForm.rows(schema, records);
    List<List<Object>> some = List.of(all.get(3), all.get(130), all.get(ROWS - 1));
    Random random = new Random(seed);
    Mutations mutations = new Mutations(file, random);
    byte[] unchecked = mutations.withoutChecksums();
    assertThat(read(file, file.length, schema).rows()).isEqualTo(all);
    assertThat(read(unchecked, unchecked.length, schema).rows()).isEqualTo(all);

    for (Mutations.Kind kind : Mutations.Kind.values()) {
      int refused = 0;
      for (int round = 0; round < ROUNDS; round++) {
        byte[] bytes = mutations.apply(kind);
        String what = "%s, seed %d, round %d".formatted(kind, seed, round);
        ReadOf read = read(bytes, random.nextBoolean() ? bytes.length : file.length, schema);
        refused += isRefused(read, all, what) ? 1 : 0;
        read.where(Expressions.in(RandomSchemas.ID, 3L, 130L, ROWS - 1L));
        refused += isRefused(read, some, what + ", filtered") ? 1 : 0;
      }
      if (kind != Mutations.Kind.FLIP_IN_INDEXES) {
        assertThat(refused).as("%s, seed %d", kind, seed).isPositive();
      }
    }

    // Without checksums wrong values cannot be told, but the read must still end in good order.
    Mutations blind = new Mutations(unchecked, random);
    for (int round = 0; round < 8 * ROUNDS; round++) {
      byte[] bytes = blind.flip(0, unchecked.length, 1 + random.nextInt(4));
      ReadOf read = read(bytes, bytes.length, schema);
      try {
        (round % 2 == 0 ? read : read.where(Expressions.in(RandomSchemas.ID, 3L, 130L)))
            .forEachBatch(batch -> {});
      } catch (IOException | IllegalArgumentException e) {
        assertNamesTheFile(e, "seed %d, round %d".formatted(seed, round));
      }
    }
  }

  private static ReadOf read(byte[] bytes, long recordedSize, Schema schema) {
    InMemoryFileIO io = new InMemoryFileIO();
    io.addFile(LOCATION, bytes);
    return new ReadOf(ReadOf.dataFile(LOCATION, recordedSize), schema).through(io).batchRows(64);
  }

  /** Rows that come before an error count too, since they have been emitted by then. */
  private static boolean isRefused(ReadOf read, List<List<Object>> expected, String what) {
    List<List<Object>> rows = new ArrayList<>();
    try {
      read.forEachBatch(batch -> rows.addAll(ReadOf.rowsOf(batch)));
    } catch (IOException e) {
      assertNamesTheFile(e, what);
      assertThat(rows)
          .as(what)
          .isEqualTo(expected.subList(0, Math.min(rows.size(), expected.size())));
      return true;
    }
    assertThat(rows).as(what).isEqualTo(expected);
    return false;
  }

  private static void assertNamesTheFile(Exception failure, String what) {
    assertThat(failure).as(what).hasMessageContaining(LOCATION);
  }
}
