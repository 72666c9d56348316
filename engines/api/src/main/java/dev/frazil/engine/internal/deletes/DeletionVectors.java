package dev.frazil.engine.internal.deletes;

import dev.frazil.io.FileWrite;
import dev.frazil.io.IoScope;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.zip.CRC32;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.IcebergBuild;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinWriter;
import org.apache.iceberg.puffin.StandardBlobTypes;
import org.roaringbitmap.RoaringBitmap;

/**
 * Writes a Puffin file for each deletion vector. They could share one, but Iceberg 1.12's snapshot
 * expiry deletes a Puffin file as soon as any of its vectors has been replaced.
 */
final class DeletionVectors {
  private static final int MAGIC = 1681511377;
  private static final long INHERITED = -1;

  private DeletionVectors() {}

  static List<DeleteFile> write(Table table, List<FileRows> deletes, IoScope scope)
      throws IOException {
    if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw new UnsupportedOperationException(
          "Cannot delete rows of table %s: it is encrypted, and deletion vectors would be stored in the clear"
              .formatted(table.name()));
    }
    return DeleteUploads.store(
        table,
        FileFormat.PUFFIN,
        deletes,
        (rows, location, description) -> {
          InMemoryOutputFile encoded = new InMemoryOutputFile(location);
          BlobMetadata vector;
          try (PuffinWriter writer =
              Puffin.write(encoded).createdBy(IcebergBuild.fullVersion()).build()) {
            vector = writer.write(blob(rows));
          }
          byte[] bytes = encoded.toByteArray();
          description
              .withFileSizeInBytes(bytes.length)
              .withContentOffset(vector.offset())
              .withContentSizeInBytes(vector.length())
              .withRecordCount(rows.positions().getLongCardinality());
          FileWrite file = scope.openUniqueWrite(location);
          return CompletableFuture.allOf(file.write(ByteBuffer.wrap(bytes)), file.close())
              .thenApply(stored -> description.build());
        });
  }

  private static Blob blob(FileRows rows) {
    return new Blob(
        StandardBlobTypes.DV_V1,
        List.of(MetadataColumns.ROW_POSITION.fieldId()),
        INHERITED,
        INHERITED,
        encode(rows.positions()),
        null,
        Map.of(
            "referenced-data-file",
            rows.location(),
            "cardinality",
            Long.toString(rows.positions().getLongCardinality())));
  }

  /**
   * The length, then the magic number and one 32-bit bitmap under the key 0, then a checksum.
   * Iceberg's encoder takes positions one by one, and each commit would pay that for all old ones.
   */
  private static ByteBuffer encode(RoaringBitmap positions) {
    positions.runOptimize();
    int length = Integer.BYTES + Long.BYTES + Integer.BYTES + positions.serializedSizeInBytes();
    ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + length + Integer.BYTES).putInt(length);
    positions.serialize(
        bytes.slice().order(ByteOrder.LITTLE_ENDIAN).putInt(MAGIC).putLong(1).putInt(0));
    CRC32 checksum = new CRC32();
    checksum.update(bytes.array(), Integer.BYTES, length);
    return bytes.putInt(Integer.BYTES + length, (int) checksum.getValue()).rewind();
  }
}
