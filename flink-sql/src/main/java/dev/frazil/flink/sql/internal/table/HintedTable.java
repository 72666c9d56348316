package dev.frazil.flink.sql.internal.table;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogTable;

/**
 * A table definition that remembers which options are its own. Flink applies hints by copying the
 * definition with one merged map, in which a misspelt hint would pass for a table property.
 */
public record HintedTable(CatalogTable stored, Map<String, String> options)
    implements CatalogTable {
  public static HintedTable of(CatalogTable stored) {
    return new HintedTable(stored, stored.getOptions());
  }

  Set<String> hints() {
    Map<String, String> hints = new HashMap<>(options);
    hints.entrySet().removeAll(stored.getOptions().entrySet());
    return hints.keySet();
  }

  @Override
  public CatalogTable copy(Map<String, String> merged) {
    return new HintedTable(stored, merged);
  }

  @Override
  public CatalogBaseTable copy() {
    return copy(new HashMap<>(options));
  }

  @Override
  public Map<String, String> getOptions() {
    return options;
  }

  @Override
  public Schema getUnresolvedSchema() {
    return stored.getUnresolvedSchema();
  }

  @Override
  public boolean isPartitioned() {
    return stored.isPartitioned();
  }

  @Override
  public List<String> getPartitionKeys() {
    return stored.getPartitionKeys();
  }

  @Override
  public String getComment() {
    return stored.getComment();
  }

  @Override
  public Optional<String> getDescription() {
    return stored.getDescription();
  }

  @Override
  public Optional<String> getDetailedDescription() {
    return stored.getDetailedDescription();
  }
}
