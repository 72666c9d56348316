package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.sql.internal.table.FrazilTableFactory;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.factories.CatalogFactory;

/** Answers {@code CREATE CATALOG ... WITH ('type'='iceberg')}. */
public final class FrazilCatalogFactory implements CatalogFactory {
  @Override
  public String factoryIdentifier() {
    return FrazilTableFactory.IDENTIFIER;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of();
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  /**
   * Leaves every check to {@link Catalog#open}. Flink adds the options to a factory's error, and
   * does not know that {@code credential} is a secret.
   */
  @Override
  public Catalog createCatalog(Context context) {
    return new FrazilCatalog(context.getName(), context.getOptions(), context.getConfiguration());
  }
}
