package dev.frazil.flink.sink.internal.write;

import java.io.IOException;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.util.InstantiationUtil;
import org.apache.iceberg.DataFile;

/**
 * Carries files between tasks of one job. The edge is aligned, so these bytes never reach a
 * checkpoint, and Java serialization is safe. Iceberg's JSON form would lose NaN partition values.
 */
public final class WrittenFilesSerializer implements SimpleVersionedSerializer<WrittenFiles> {
  @Override
  public int getVersion() {
    return 1;
  }

  @Override
  public byte[] serialize(WrittenFiles files) throws IOException {
    return InstantiationUtil.serializeObject(files.dataFiles().toArray(DataFile[]::new));
  }

  @Override
  public WrittenFiles deserialize(int version, byte[] bytes) throws IOException {
    try {
      DataFile[] files =
          InstantiationUtil.deserializeObject(bytes, DataFile.class.getClassLoader());
      return new WrittenFiles(List.of(files));
    } catch (ClassNotFoundException e) {
      throw new IOException("Cannot read a writer's list of files", e);
    }
  }
}
