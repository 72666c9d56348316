package dev.frazil.flink.sql.internal.catalog;

import dev.frazil.flink.sql.internal.layout.ColumnPaths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * Ties the column names in stored SQL to field ids, so that the SQL follows a column that another
 * engine renames, and never reads another column that takes its name.
 */
final class StoredExpressions {
  private static final String FIELD = StoredColumns.PREFIX + "field.";
  private static final Pattern FIELD_PROPERTY =
      Pattern.compile(Pattern.quote(FIELD) + "(\\d{1,9})");

  /** Flink quotes every name when it expands an expression. */
  private static final Pattern NAME = Pattern.compile("`(?:[^`]|``)++`");

  /** A string, or a path of names that is neither a function's nor part of a longer one. */
  private static final Pattern TOKEN =
      Pattern.compile("'[^']*+'|(\\.?)(%1$s(?:\\.%1$s)*+)(\\(?)".formatted(NAME.pattern()));

  private final Schema schema;
  private final Map<String, Integer> idsByPath = new HashMap<>();

  StoredExpressions(Schema schema, Map<String, String> properties) {
    this.schema = schema;
    properties.forEach(
        (key, path) -> {
          Matcher field = FIELD_PROPERTY.matcher(key);
          if (field.matches()) {
            idsByPath.put(path, Integer.parseInt(field.group(1)));
          }
        });
  }

  /** Returns the physical fields that an expression reads. */
  static List<Types.NestedField> fields(String sql, Schema schema) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (MatchResult path : paths(sql)) {
      Types.NestedField deepest = null;
      Types.StructType struct = schema.asStruct();
      for (String quoted : names(path)) {
        Types.NestedField field = struct.field(ColumnPaths.unquoted(quoted));
        if (field == null) {
          break;
        }
        deepest = field;
        struct = field.type().isStructType() ? field.type().asStructType() : Types.StructType.of();
      }
      if (deepest != null) {
        fields.add(deepest);
      }
    }
    return fields;
  }

  /** Returns the properties that tie an expression to its fields. */
  static Map<String, String> properties(String sql, Schema schema) {
    Map<String, String> properties = new HashMap<>();
    for (Types.NestedField field : fields(sql, schema)) {
      properties.put(FIELD + field.fieldId(), path(schema, field.fieldId()));
    }
    return properties;
  }

  /**
   * Returns an expression with today's names, unless it reads a field that is gone.
   *
   * @param lost the quoted names of computed and metadata columns that are gone too
   */
  Optional<String> current(String sql, Set<String> lost) {
    StringBuilder current = new StringBuilder();
    int copied = 0;
    for (MatchResult path : paths(sql)) {
      List<String> names = names(path);
      if (lost.contains(names.get(0))) {
        return Optional.empty();
      }
      for (int length = names.size(); length > 0; length--) {
        String then = String.join(".", names.subList(0, length));
        Integer id = idsByPath.get(then);
        if (id != null) {
          String now = path(schema, id);
          if (now.isEmpty()) {
            return Optional.empty();
          }
          current.append(sql, copied, path.start()).append(now);
          copied = path.start() + then.length();
          break;
        }
      }
    }
    return Optional.of(current.append(sql, copied, sql.length()).toString());
  }

  private static List<MatchResult> paths(String sql) {
    return TOKEN
        .matcher(sql)
        .results()
        .filter(token -> token.group().equals(token.group(2)))
        .toList();
  }

  private static List<String> names(MatchResult path) {
    return NAME.matcher(path.group()).results().map(MatchResult::group).toList();
  }

  private static String path(Schema schema, int fieldId) {
    return String.join(
        ".", ColumnPaths.of(schema.asStruct(), fieldId).stream().map(ColumnPaths::quoted).toList());
  }
}
