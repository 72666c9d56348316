package dev.frazil.io.internal.catalog;

import dev.frazil.io.internal.routing.RoutedFileIO;
import dev.frazil.io.internal.runtime.Router;
import dev.frazil.io.internal.storage.Hadoop;
import dev.frazil.io.internal.storage.SchemeFileIO;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LockManager;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.hadoop.HadoopTableOperations;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.LockManagers;
import org.jspecify.annotations.Nullable;

/** Loads tables by location, as {@code HadoopTables} does but with a routed FileIO. */
public final class PathTables {
  private PathTables() {}

  public static Table load(String location, @Nullable Object hadoopConf, Router router) {
    int hash = location.lastIndexOf('#');
    MetadataTableType type = hash < 0 ? null : MetadataTableType.from(location.substring(hash + 1));
    String base = type == null ? location : location.substring(0, hash);

    FileIO io = RoutedFileIO.load(Map.of(SchemeFileIO.HADOOP_FIRST, "true"), hadoopConf, router);
    TableOperations operations = operations(base, io, hadoopConf);
    if (operations.current() == null) {
      io.close();
      throw new NoSuchTableException("There is no Iceberg table at %s.", base);
    }
    return type == null
        ? new BaseTable(operations, location)
        : MetadataTableUtils.createMetadataTableInstance(operations, base, location, type);
  }

  private static TableOperations operations(String location, FileIO io, @Nullable Object conf) {
    if (location.endsWith(".metadata.json") || location.endsWith(".metadata.json.gz")) {
      return new StaticTableOperations(location, io);
    }
    Object hadoopConf = Hadoop.orDefault(conf);
    if (hadoopConf == null) {
      throw new IllegalArgumentException(
          "Cannot load the table at %s: a table without a catalog needs Hadoop. %s"
              .formatted(location, Hadoop.REMEDY));
    }
    return Folder.open(location, io, hadoopConf);
  }

  /** Loaded only where Hadoop is present. */
  private static final class Folder {
    static TableOperations open(String location, FileIO io, Object hadoopConf) {
      Configuration conf = (Configuration) hadoopConf;
      Map<String, String> locking = conf.getPropsWithPrefix(HadoopTables.LOCK_PROPERTY_PREFIX);
      LockManager locks = LockManagers.from(locking);
      // The constructor is protected.
      return new RereadingOperations(
          () -> new HadoopTableOperations(new Path(location), io, conf, locks) {});
    }
  }
}
