package dev.frazil.flink.sql.internal.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.junit.jupiter.api.Test;

class ViewsTest {
  @Test
  void aUserWhoMayNotListViewsSeesNone() {
    InMemoryCatalog catalog =
        new InMemoryCatalog() {
          @Override
          public List<TableIdentifier> listViews(Namespace namespace) {
            throw new ForbiddenException("Tables only");
          }
        };

    assertThat(new Views(catalog).list(Namespace.of("db"))).isEmpty();
  }
}
