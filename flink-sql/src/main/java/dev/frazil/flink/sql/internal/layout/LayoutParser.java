package dev.frazil.flink.sql.internal.layout;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Reads a list of columns and transforms, in the spellings of Spark, Trino and Iceberg. */
final class LayoutParser {
  private static final Pattern TOKEN =
      Pattern.compile("`(?:[^`]|``)++`|\"(?:[^\"]|\"\")++\"|-?[\\p{L}\\p{N}_]++|\\S");
  private static final Pattern NUMBER = Pattern.compile("-?[0-9]+");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");
  private static final Map<String, String> ALIASES = Map.of("date", "day", "date_hour", "hour");
  private static final List<String> TRANSFORMS =
      List.of(
          "year",
          "month",
          "day",
          "hour",
          LayoutTerm.BUCKET,
          LayoutTerm.TRUNCATE,
          LayoutTerm.IDENTITY);

  private final Schema schema;
  private final List<String> tokens;
  private int position;

  private LayoutParser(String text, Schema schema) {
    this.schema = schema;
    this.tokens = TOKEN.matcher(text).results().map(MatchResult::group).toList();
  }

  /** Returns the items between the commas of a text, which may be blank. */
  static <T> List<T> list(String text, Schema schema, Function<LayoutParser, T> item) {
    LayoutParser parser = new LayoutParser(text, schema);
    List<T> items = new ArrayList<>();
    while (parser.position < parser.tokens.size()) {
      if (!items.isEmpty()) {
        parser.expect(",");
      }
      items.add(item.apply(parser));
    }
    return items;
  }

  /** Says which option a failure is about. */
  static IllegalArgumentException invalid(String option, String value, RuntimeException cause) {
    return new IllegalArgumentException(
        "Option %s cannot be '%s': %s".formatted(option, value, cause.getMessage()), cause);
  }

  /** Refuses a transform that the column's type does not have. */
  static LayoutTerm checked(LayoutTerm term, Schema schema) {
    Type type = schema.findType(term.sourceId());
    if (!type.isPrimitiveType() || !term.toTransform().canTransform(type)) {
      throw new IllegalArgumentException(
          "Iceberg has no %s transform for column %s, whose type is %s."
              .formatted(term.transform(), schema.findColumnName(term.sourceId()), type));
    }
    return term;
  }

  LayoutTerm term() {
    boolean isCall = peek(1).equals("(") || peek(1).equals("[");
    return checked(isCall ? call() : new LayoutTerm(LayoutTerm.IDENTITY, 0, column()), schema);
  }

  private LayoutTerm call() {
    String transform = transform(name());
    boolean hasWidth = transform.equals(LayoutTerm.BUCKET) || transform.equals(LayoutTerm.TRUNCATE);
    int width = 0;
    if (hasWidth && accept("[")) {
      width = width();
      expect("]");
    }
    expect("(");
    if (hasWidth && width == 0 && NUMBER.matcher(peek(0)).matches()) {
      width = width();
      expect(",");
    }
    int column = column();
    if (hasWidth && width == 0) {
      if (!accept(",")) {
        throw new IllegalArgumentException(
            "%s needs a number, as in %s(16, id).".formatted(transform, transform));
      }
      width = width();
    }
    expect(")");
    return new LayoutTerm(transform, width, column);
  }

  private static String transform(String typed) {
    String lower = typed.toLowerCase(Locale.ROOT);
    String name = ALIASES.getOrDefault(lower, lower.replaceFirst("s$", ""));
    if (!TRANSFORMS.contains(name)) {
      throw new IllegalArgumentException(
          "%s is no transform. Use one of %s.".formatted(typed, TRANSFORMS));
    }
    return name;
  }

  private int width() {
    String digits = peek(0);
    if (!digits.matches("0*[1-9][0-9]{0,9}") || Long.parseLong(digits) > Integer.MAX_VALUE) {
      throw expected("a number from 1 to " + Integer.MAX_VALUE);
    }
    position++;
    return Integer.parseInt(digits);
  }

  private int column() {
    Types.NestedField field = field(schema.asStruct(), name());
    while (field.type() instanceof Types.StructType struct && accept(".")) {
      field = field(struct, name());
    }
    return field.fieldId();
  }

  private static Types.NestedField field(Types.StructType struct, String name) {
    Types.NestedField exact = struct.field(name);
    if (exact != null) {
      return exact;
    }
    List<Types.NestedField> alike =
        struct.fields().stream().filter(field -> field.name().equalsIgnoreCase(name)).toList();
    if (alike.size() != 1) {
      throw new IllegalArgumentException(
          "%s is none of the physical columns %s."
              .formatted(
                  name,
                  struct.fields().stream()
                      .map(field -> ColumnPaths.quotedIfNeeded(field.name()))
                      .toList()));
    }
    return alike.get(0);
  }

  String name() {
    String token = peek(0);
    boolean isQuoted = token.length() > 1 && (token.startsWith("`") || token.startsWith("\""));
    if (!isQuoted && !WORD.matcher(token).matches()) {
      throw expected("a name");
    }
    position++;
    return isQuoted ? ColumnPaths.unquoted(token) : token;
  }

  /** Takes the next word or sign if it is this one, in any letter case. */
  boolean accept(String token) {
    boolean found = peek(0).equalsIgnoreCase(token);
    if (found) {
      position++;
    }
    return found;
  }

  void expect(String token) {
    if (!accept(token)) {
      throw expected("'" + token + "'");
    }
  }

  IllegalArgumentException expected(String what) {
    return new IllegalArgumentException(
        "expected %s, found %s."
            .formatted(what, peek(0).isEmpty() ? "the end" : "'" + peek(0) + "'"));
  }

  private String peek(int ahead) {
    return position + ahead < tokens.size() ? tokens.get(position + ahead) : "";
  }
}
