package dev.frazil.flink.sink.internal.commit;

import dev.frazil.flink.sink.internal.table.TableIdentity;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.types.StringValue;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;

/** The encodings that the sink's state serializers share. Stored state depends on them. */
public final class StateFormat {
  private StateFormat() {}

  public static void checkVersion(String what, int found, int known) throws IOException {
    if (found < 1 || found > known) {
      throw new IOException(
          ("The sink's %s has version %d, but this release of Frazil reads up to version %d."
                  + " Restore with the release that wrote it, or a later one.")
              .formatted(what, found, known));
    }
  }

  public static void writeTable(TableIdentity table, DataOutput out) throws IOException {
    StringValue.writeString(table.uuid(), out);
    StringValue.writeString(table.name(), out);
  }

  public static TableIdentity readTable(DataInput in) throws IOException {
    return new TableIdentity(StringValue.readString(in), StringValue.readString(in));
  }

  public static void writeManifests(List<ManifestFile> manifests, DataOutput out)
      throws IOException {
    out.writeInt(manifests.size());
    for (ManifestFile manifest : manifests) {
      // Avro with its schema, which later releases of Iceberg can read.
      byte[] bytes = ManifestFiles.encode(manifest);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
  }

  public static List<ManifestFile> readManifests(DataInput in) throws IOException {
    List<ManifestFile> manifests = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      manifests.add(ManifestFiles.decode(bytes));
    }
    return manifests;
  }

  public static void writeAttachments(List<StagedFile> files, DataOutput out) throws IOException {
    out.writeInt(files.size());
    for (StagedFile file : files) {
      StringValue.writeString(file.location(), out);
      out.writeLong(file.lengthBytes());
    }
  }

  public static List<StagedFile> readAttachments(DataInput in) throws IOException {
    List<StagedFile> files = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      files.add(new StagedFile(StringValue.readString(in), in.readLong()));
    }
    return files;
  }
}
