package dev.frazil.engine.internal.write;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.util.PropertyUtil;

/** Names new files as Iceberg does, and places them by the table's LocationProvider. */
public final class FileLocations {
  private final LocationProvider provider;
  private final String prefix;
  private long count;

  public FileLocations(Table table, int partitionId, long taskId, String operationId) {
    this.provider = providerOf(table);
    this.prefix = String.format(Locale.ROOT, "%05d-%d-%s", partitionId, taskId, operationId);
  }

  public String next(FileFormat format, PartitionSpec spec, StructLike partition) {
    String name = format.addExtension(String.format(Locale.ROOT, "%s-%05d", prefix, ++count));
    return spec.isUnpartitioned()
        ? provider.newDataLocation(name)
        : provider.newDataLocation(spec, partition, name);
  }

  private static LocationProvider providerOf(Table table) {
    try {
      return table.locationProvider();
    } catch (NoClassDefFoundError e) {
      Map<String, String> properties = table.properties();
      if (properties.containsKey(TableProperties.WRITE_LOCATION_PROVIDER_IMPL)
          || !properties.containsKey(TableProperties.WRITE_DATA_LOCATION)) {
        throw e;
      }
      return new OutsideLayout(table.location(), properties);
    }
  }

  /**
   * The object storage layout under a data path outside the table. Iceberg needs Hadoop for it,
   * though only to find the last two names in the table's location.
   */
  static final class OutsideLayout implements LocationProvider {
    private static final long serialVersionUID = 1;

    private final LocationProvider hashed;
    private final String context;
    private final boolean partitionedPaths;

    OutsideLayout(String tableLocation, Map<String, String> properties) {
      Map<String, String> nameAfterHash = new HashMap<>(properties);
      nameAfterHash.put(TableProperties.WRITE_OBJECT_STORE_PARTITIONED_PATHS, "true");
      String dataPath = Objects.requireNonNull(properties.get(TableProperties.WRITE_DATA_LOCATION));
      this.hashed = LocationProviders.locationsFor(dataPath, nameAfterHash);
      String[] names =
          ("/"
                  + LocationUtil.stripTrailingSlash(tableLocation)
                      .replaceFirst("^[^/]*:(//[^/]*)?", ""))
              .split("/+", -1);
      this.context = names[names.length - 2] + "/" + names[names.length - 1];
      this.partitionedPaths =
          PropertyUtil.propertyAsBoolean(
              properties,
              TableProperties.WRITE_OBJECT_STORE_PARTITIONED_PATHS,
              TableProperties.WRITE_OBJECT_STORE_PARTITIONED_PATHS_DEFAULT);
    }

    @Override
    public String newDataLocation(String name) {
      String location = hashed.newDataLocation(name);
      return location.substring(0, location.length() - name.length()) + context + "/" + name;
    }

    @Override
    public String newDataLocation(PartitionSpec spec, StructLike partition, String name) {
      return newDataLocation(
          partitionedPaths ? spec.partitionToPath(partition) + "/" + name : name);
    }
  }
}
