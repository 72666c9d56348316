package dev.frazil.flink.sink.internal.commit;

import java.io.Serializable;
import java.util.UUID;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/**
 * A file that waits in storage for its commit, and is deleted after it. Only the commit's {@link
 * TableChange} knows what is in it.
 */
public record StagedFile(String location, long lengthBytes) implements Serializable {
  /** Names a new file in the given folder, or else in the table's metadata folder. */
  public static String newLocation(Table table, @Nullable String folder, String extension) {
    String name = "frazil-staged-" + UUID.randomUUID() + "." + extension;
    return folder == null
        ? ((HasTableOperations) table).operations().metadataFileLocation(name)
        : LocationUtil.stripTrailingSlash(folder) + "/" + name;
  }

  public InputFile in(FileIO io) {
    return io.newInputFile(location, lengthBytes);
  }
}
