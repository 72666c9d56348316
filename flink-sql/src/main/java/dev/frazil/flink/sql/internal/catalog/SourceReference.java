package dev.frazil.flink.sql.internal.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.frazil.flink.internal.options.Option;
import dev.frazil.flink.sql.internal.table.ConnectorOptions;
import dev.frazil.flink.sql.internal.table.FrazilTableFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.catalog.ObjectPath;

/**
 * The option {@code src-catalog}, by which a table that is made {@code LIKE} one of a catalog's, in
 * another catalog, finds it again.
 *
 * <p>Its text holds names only. Flink gives a connector no way to the session's catalogs, but LIKE
 * copies the very string object. So the catalog's options, secrets included, are kept here under
 * that object's identity: the session that saw the table has them, and no one who types the text.
 */
public final class SourceReference {
  private static final List<Option<String>> PARTS =
      List.of(
          ConnectorOptions.CATALOG_NAME,
          ConnectorOptions.CATALOG_DATABASE,
          ConnectorOptions.CATALOG_TABLE);

  private static final Cache<String, Map<String, String>> CATALOG_OPTIONS =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private SourceReference() {}

  /** Returns the options that make a copy of a table's definition stand for the table. */
  static Map<String, String> options(String catalog, CatalogOptions options, ObjectPath path) {
    List<String> names = List.of(catalog, path.getDatabaseName(), path.getObjectName());
    StringJoiner json = new StringJoiner(",", "{", "}");
    for (int i = 0; i < PARTS.size(); i++) {
      String escaped = names.get(i).replace("\\", "\\\\").replace("\"", "\\\"");
      json.add("\"%s\":\"%s\"".formatted(PARTS.get(i).key(), escaped));
    }
    String reference = json.toString();
    CATALOG_OPTIONS.put(reference, options.all());
    return Map.of(
        ConnectorOptions.CONNECTOR.key(),
        FrazilTableFactory.IDENTIFIER,
        ConnectorOptions.SOURCE.key(),
        reference);
  }

  /** Returns the catalog's, the database's and the table's name, under their options' keys. */
  public static Map<String, String> names(String reference) {
    Map<String, String> names = new HashMap<>();
    for (Option<String> part : PARTS) {
      Matcher member =
          Pattern.compile("\"" + part.key() + "\"\\s*:\\s*\"((?:[^\"\\\\]|\\\\[\"\\\\])*+)\"")
              .matcher(reference);
      if (!member.find()) {
        throw new IllegalArgumentException(
            "Option %s is not as a catalog gives it. Use %s instead."
                .formatted(
                    ConnectorOptions.SOURCE.key(), PARTS.stream().map(Option::key).toList()));
      }
      names.put(part.key(), member.group(1).replaceAll("\\\\(.)", "$1"));
    }
    return names;
  }

  /** Returns the catalog's options, unless the reference was stored as text on its way here. */
  public static Optional<Map<String, String>> catalogOptions(String reference) {
    return Optional.ofNullable(CATALOG_OPTIONS.getIfPresent(reference));
  }
}
