package dev.frazil.flink.maintenance.internal.cleanup;

import dev.frazil.flink.internal.options.MaintenanceOptions;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/** Notices another table below the listed folder, all of whose files would look like orphans. */
final class OtherTables {
  private final Table table;
  private final TableMetadata metadata;
  private final UsedFiles used;
  private final String listedFolder;
  private final Set<String> ownMetadataFolders = new HashSet<>();

  OtherTables(Table table, UsedFiles used, String listedFolder) {
    this.table = table;
    this.metadata = ((HasTableOperations) table).operations().current();
    this.used = used;
    this.listedFolder = listedFolder;
    ownMetadataFolders.add(folderOf(metadata.metadataFileLocation()));
  }

  /** Throws if a listed file is another table's metadata. It reads one file for each folder. */
  void refuse(String file) {
    if (!(file.endsWith(".metadata.json") || file.endsWith(".metadata.json.gz"))
        || !ownMetadataFolders.add(folderOf(file))) {
      return;
    }
    RuntimeException unreadable = null;
    try {
      if (Objects.equals(TableMetadataParser.read(table.io(), file).uuid(), metadata.uuid())) {
        return;
      }
    } catch (RuntimeException e) {
      unreadable = e;
    }
    throw new IllegalStateException(
        "No orphan of table %s was deleted, since %s seems to belong to another table or a view. Set %s to a folder that holds this table's files alone."
            .formatted(table.name(), file, MaintenanceOptions.ORPHAN_LOCATION.key()),
        unreadable);
  }

  private String folderOf(String file) {
    String path = used.pathBelow(listedFolder, file);
    return path.substring(0, path.lastIndexOf('/') + 1);
  }
}
