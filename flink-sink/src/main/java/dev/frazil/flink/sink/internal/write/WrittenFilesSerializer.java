package dev.frazil.flink.sink.internal.write;

import dev.frazil.flink.sink.internal.commit.StagedFile;
import java.io.IOException;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.util.InstantiationUtil;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;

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
    return InstantiationUtil.serializeObject(
        new Object[] {
          files.dataFiles().toArray(DataFile[]::new),
          files.deleteFiles().toArray(DeleteFile[]::new),
          files.attachments().toArray(StagedFile[]::new)
        });
  }

  @Override
  public WrittenFiles deserialize(int version, byte[] bytes) throws IOException {
    try {
      Object[] files =
          InstantiationUtil.deserializeObject(bytes, WrittenFiles.class.getClassLoader());
      return new WrittenFiles(
          List.of((DataFile[]) files[0]),
          List.of((DeleteFile[]) files[1]),
          List.of((StagedFile[]) files[2]));
    } catch (ClassNotFoundException e) {
      throw new IOException("Cannot read a writer's list of files", e);
    }
  }
}
