package dev.frazil.flink.sink.internal.upsert;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.engine.batch.Batch;
import dev.frazil.flink.internal.rows.BatchAppender;
import dev.frazil.flink.internal.types.FlinkTypes;
import dev.frazil.flink.sink.internal.commit.StagedFile;
import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.keys.KeyEncoder;
import dev.frazil.flink.sink.internal.keys.KeyIndex;
import dev.frazil.flink.sink.internal.keys.Keys;
import dev.frazil.flink.sink.internal.keys.RowAddress;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

/** Checkpoints refer to these files. Never rewrite the fixture: add one. */
class FlushFileTest {
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(1, "id", Types.LongType.get()),
          Types.NestedField.optional(2, "name", Types.StringType.get()),
          Types.NestedField.optional(3, "price", Types.DecimalType.of(30, 2)));
  private static final List<List<Integer>> KEYS = List.of(List.of(1), List.of(2), List.of(1, 2, 3));
  private static final Flush FLUSH =
      new Flush(
          UUID.fromString("f0e1d2c3-b4a5-4697-8879-6a5b4c3d2e1f"),
          new Basis(3_821_550_127_947_089_987L, 42),
          List.of("s3://lake/données/new.parquet"),
          Map.of("s3://lake/données/old.parquet", RoaringBitmap.bitmapOf(0, 7, 1 << 30)));

  private final InMemoryFileIO io = new InMemoryFileIO();

  private static Keys keys(List<Integer> fieldIds) {
    BatchAppender rows = BatchAppender.of(FlinkTypes.toFlink(SCHEMA), new Batch(SCHEMA, 2));
    rows.append(
        GenericRowData.of(
            -7L,
            StringData.fromString("clé numéro sept"),
            DecimalData.fromBigDecimal(new BigDecimal("-0.01"), 30, 2)));
    rows.append(
        GenericRowData.of(8L, null, DecimalData.fromBigDecimal(new BigDecimal("1e25"), 30, 2)));
    return new KeyEncoder(SCHEMA, fieldIds).encode(rows.batch());
  }

  private StagedFile stored(byte[] bytes) {
    io.addFile("staged.keys", bytes);
    return new StagedFile("staged.keys", bytes.length);
  }

  private static byte[] fixture() throws IOException {
    try (InputStream in = FlushFileTest.class.getResourceAsStream("/state/changed-keys-v1.bin")) {
      return in.readAllBytes();
    }
  }

  private StagedFile write(Flush flush) throws IOException {
    try (FlushFile out = new FlushFile(io, "new.keys")) {
      for (List<Integer> key : KEYS) {
        out.add(keys(key));
      }
      return out.finish(flush);
    }
  }

  @Test
  void keysOfVersion1MatchThoseThatAreEncodedToday() throws IOException {
    StagedFile file = stored(fixture());
    assertThat(FlushFile.readFlush(io, file)).isEqualTo(FLUSH);

    try (KeyIndex index = new KeyIndex(LocalDisk.ofThisJvm(), gone -> false)) {
      FlushFile.readKeys(
          io,
          file,
          keys -> {
            for (int key = 0; key < keys.count(); key++) {
              index.add(keys, key, RowAddress.of(1, index.size()));
            }
          });
      assertThat(
              KEYS.stream()
                  .map(FlushFileTest::keys)
                  .flatMap(keys -> Stream.of(index.find(keys, 0), index.find(keys, 1))))
          .containsExactlyElementsOf(
              LongStream.range(0, 6).mapToObj(row -> RowAddress.of(1, row)).toList());
    }
  }

  @Test
  void aFlushOfManyRowsAndNoIndex() throws IOException {
    Flush large =
        new Flush(
            FLUSH.writer(),
            null,
            List.of(),
            Map.of(
                "old", RoaringBitmap.bitmapOf(new Random(1).ints(200_000, 0, 1 << 28).toArray())));
    assertThat(FlushFile.readFlush(io, write(large))).isEqualTo(large);
  }

  @Test
  void anyChangedByteIsNoticed() throws IOException {
    for (int at = 0; at < fixture().length; at++) {
      byte[] bytes = fixture();
      bytes[at] ^= 0x10;
      StagedFile file = stored(bytes);
      assertThatThrownBy(
              () -> {
                FlushFile.readFlush(io, file);
                FlushFile.readKeys(io, file, keys -> {});
              },
              "byte %d",
              at)
          .isInstanceOf(IOException.class)
          .hasMessageContaining("staged.keys");
    }
  }
}
