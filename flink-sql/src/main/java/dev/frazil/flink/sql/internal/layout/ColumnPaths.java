package dev.frazil.flink.sql.internal.layout;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Types;

/** Fields within structs, by the names that lead to them. A name may itself hold a dot. */
public final class ColumnPaths {
  private static final Pattern PLAIN = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

  private ColumnPaths() {}

  /** Returns the names that lead to a field, or none if it is gone. */
  public static List<String> of(Types.StructType struct, int fieldId) {
    for (Types.NestedField field : struct.fields()) {
      if (field.fieldId() == fieldId) {
        return List.of(field.name());
      }
      if (field.type() instanceof Types.StructType child) {
        List<String> path = new ArrayList<>(of(child, fieldId));
        if (!path.isEmpty()) {
          path.add(0, field.name());
          return path;
        }
      }
    }
    return List.of();
  }

  public static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** Takes the backticks, or any other quotes, from around a name. */
  public static String unquoted(String quoted) {
    String quote = quoted.substring(0, 1);
    return quoted.substring(1, quoted.length() - 1).replace(quote + quote, quote);
  }

  static String quotedIfNeeded(String name) {
    return PLAIN.matcher(name).matches() ? name : quoted(name);
  }
}
