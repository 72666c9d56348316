package dev.frazil.testing.data;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Throw-away tables that need no catalog. Each gets a new folder under the given one. The format
 * version is 3 if the schema needs it, unless the property {@code format-version} sets one.
 */
public final class TempTables {
  private TempTables() {}

  public static Table create(Path folder, Schema schema) {
    return create(folder, schema, PartitionSpec.unpartitioned(), Map.of());
  }

  public static Table create(
      Path folder, Schema schema, PartitionSpec spec, Map<String, String> properties) {
    return create(folder, schema, spec, properties, new PlainFileIO());
  }

  public static Table create(
      Path folder, Schema schema, PartitionSpec spec, Map<String, String> properties, FileIO io) {
    String name = "table_" + UUID.randomUUID().toString().substring(0, 8);
    Map<String, String> all = new HashMap<>(properties);
    all.putIfAbsent(TableProperties.FORMAT_VERSION, needsVersion3(schema) ? "3" : "2");
    Operations operations = new Operations(name, io);
    operations.commit(
        null, TableMetadata.newTableMetadata(schema, spec, folder.resolve(name).toString(), all));
    return new BaseTable(operations, name);
  }

  private static boolean needsVersion3(Schema schema) {
    try {
      Schema.checkCompatibility(schema, 2);
      return false;
    } catch (IllegalStateException e) {
      return true;
    }
  }

  private static final class Operations extends BaseMetastoreTableOperations {
    private final String name;
    private final FileIO io;
    private @Nullable String location;

    Operations(String name, FileIO io) {
      this.name = name;
      this.io = io;
    }

    @Override
    protected String tableName() {
      return name;
    }

    @Override
    public FileIO io() {
      return io;
    }

    @Override
    protected synchronized void doRefresh() {
      refreshFromMetadataLocation(location);
    }

    @Override
    protected synchronized void doCommit(@Nullable TableMetadata base, TableMetadata metadata) {
      if (base != null && !base.metadataFileLocation().equals(location)) {
        throw new CommitFailedException("Table %s has changed", name);
      }
      location = writeNewMetadataIfRequired(base == null, metadata);
    }
  }
}
