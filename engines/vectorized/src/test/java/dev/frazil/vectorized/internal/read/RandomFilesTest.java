package dev.frazil.vectorized.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.contract.RandomFilters;
import dev.frazil.testing.data.InternalValues;
import dev.frazil.testing.data.NormalForm;
import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files from Iceberg's writer, in random shapes, give the rows that Iceberg's reader gives. */
class RandomFilesTest {
  private static final List<String> CODECS =
      List.of("zstd", "snappy", "gzip", "uncompressed", "lz4_raw");

  @TempDir Path folder;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("frazil.seeds", 30));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreesWithIceberg(long seed) throws IOException {
    Random random = new Random(seed * 7919);
    Schema schema =
        switch ((int) (seed % 3)) {
          case 0 -> RandomSchemas.nested(seed, 3);
          case 1 -> RandomSchemas.flat(seed, 3);
          default ->
              seed % 2 == 0 ? RandomSchemas.everyPrimitive(3) : RandomSchemas.nested(seed, 2);
        };
    Table table =
        TempTables.create(
            folder, schema, PartitionSpec.unpartitioned(), layout(schema, seed, random));
    List<Record> records = RandomRecords.generate(schema, 1 + random.nextInt(1500), seed);
    DataFile file = Reference.append(table, records).get(0);
    List<List<Object>> expected = NormalForm.rows(schema, Reference.read(table));

    assertThat(new ReadOf(file, schema).batchRows(1 + random.nextInt(700)).rows())
        .isEqualTo(expected);
    assertThat(readInSplits(file, schema, random)).isEqualTo(expected);

    RandomFilters filters = new RandomFilters(schema, records, random);
    List<Record> internal =
        records.stream().map(row -> InternalValues.row(schema.asStruct(), row)).toList();
    for (int round = 0; round < 12; round++) {
      Expression filter = round % 3 == 0 ? someIds(records.size(), random) : filters.next();
      int start = round % 2 == 0 ? 0 : random.nextInt(records.size());
      Evaluator judge = new Evaluator(schema.asStruct(), filter);
      List<Long> matches =
          LongStream.range(start, records.size())
              .filter(row -> judge.eval(internal.get((int) row)))
              .boxed()
              .toList();
      ReadOf read = new ReadOf(file, schema).where(filter).from(start);
      List<List<Object>> rows = read.batchRows(1 + random.nextInt(700)).rows();
      assertThat(read.positions()).as("%s from %d", filter, start).isEqualTo(matches);
      assertThat(rows)
          .isEqualTo(matches.stream().map(row -> expected.get(row.intValue())).toList());
    }
  }

  /** Returns a filter that leaves a few rows far apart, so that pages and values are skipped. */
  private static Expression someIds(int rows, Random random) {
    long from = random.nextInt(rows);
    return Expressions.or(
        Expressions.in(RandomSchemas.ID, random.longs(8, 0, rows).boxed().toList()),
        Expressions.and(
            Expressions.greaterThan(RandomSchemas.ID, from),
            Expressions.lessThan(RandomSchemas.ID, from + random.nextInt(80))));
  }

  private static List<List<Object>> readInSplits(DataFile file, Schema schema, Random random)
      throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    long size = file.fileSizeInBytes();
    long step = size / (2 + random.nextInt(5)) + 1;
    for (long start = 0; start < size; start += step) {
      rows.addAll(new ReadOf(file, schema).split(start, Math.min(step, size - start)).rows());
    }
    return rows;
  }

  private static Map<String, String> layout(Schema schema, long seed, Random random) {
    Map<String, String> properties = new HashMap<>();
    properties.put(TableProperties.PARQUET_COMPRESSION, CODECS.get((int) (seed % CODECS.size())));
    properties.put(TableProperties.PARQUET_PAGE_VERSION, random.nextBoolean() ? "v1" : "v2");
    properties.put(TableProperties.PARQUET_PAGE_ROW_LIMIT, oneOf(random, 7, 50, 300, 20_000));
    properties.put(TableProperties.PARQUET_PAGE_SIZE_BYTES, oneOf(random, 200, 1 << 20));
    properties.put(TableProperties.PARQUET_DICT_SIZE_BYTES, oneOf(random, 64, 300, 1 << 20));
    properties.put(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, oneOf(random, 20_000, 1 << 27));
    properties.put(TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, oneOf(random, 3, 100));
    properties.put(TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES, "2048");
    for (Types.NestedField column : schema.columns()) {
      if (column.type().isPrimitiveType() && random.nextBoolean()) {
        properties.put(
            TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX + column.name(), "true");
      }
    }
    return properties;
  }

  private static String oneOf(Random random, int... choices) {
    return String.valueOf(choices[random.nextInt(choices.length)]);
  }
}
