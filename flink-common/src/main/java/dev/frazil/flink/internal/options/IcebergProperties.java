package dev.frazil.flink.internal.options;

import java.lang.reflect.Field;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.TableProperties;

/**
 * The table properties that Iceberg declares. Every engine parses them, most of them strictly and
 * some of them taking any odd word for false, so they are stored in their plain form.
 */
public final class IcebergProperties {
  private static final Pattern NUMBER_KEY = Pattern.compile("(-bytes|-ms|-level|^format-version)$");
  private static final Map<String, List<String>> CHOICES_BY_KEY_END =
      Map.of(
          ".format.default", List.of("parquet", "avro", "orc"),
          ".distribution-mode", List.of("none", "hash", "range"),
          ".isolation-level", List.of("serializable", "snapshot"),
          ".mode", List.of("copy-on-write", "merge-on-read"),
          ".granularity", List.of("file", "partition"));

  /** Each property with the type of its default value, which is text where it has none. */
  private static final Map<String, Class<?>> TYPES = declared();

  private IcebergProperties() {}

  static Set<String> keys() {
    return TYPES.keySet();
  }

  /** Returns the keys that Iceberg would have for a column. */
  static List<String> keysOfColumn(String column) {
    return Stream.of(TableProperties.class.getFields())
        .map(field -> String.valueOf(KnownOptions.constant(field)))
        .filter(prefix -> prefix.endsWith(".column."))
        .map(prefix -> prefix + column)
        .toList();
  }

  /** Returns the properties with Iceberg's own in their plain form, and the others untouched. */
  public static Map<String, String> clean(Map<String, String> properties) {
    Map<String, String> clean = new HashMap<>();
    properties.forEach(
        (key, text) -> {
          try {
            clean.put(key, cleanValue(key, text));
          } catch (IllegalArgumentException | ArithmeticException e) {
            throw ValueText.refusal(key, text, e);
          }
        });
    return clean;
  }

  private static String cleanValue(String key, String typed) {
    String text = ValueText.strip(typed);
    if (key.startsWith("write.parquet.") && key.contains("-enabled.column.")) {
      return truth(text);
    }
    if (key.startsWith(TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX)) {
      return probability(text);
    }
    // Iceberg takes a mode that it cannot read for the default.
    if (key.startsWith(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX)
        || key.equals(TableProperties.DEFAULT_WRITE_METRICS_MODE)) {
      return MetricsModes.fromString(text.replaceAll("\\h", "")).toString();
    }
    Class<?> type = TYPES.get(key);
    if (type == null) {
      return typed;
    }
    for (Map.Entry<String, List<String>> choices : CHOICES_BY_KEY_END.entrySet()) {
      if (key.endsWith(choices.getKey())) {
        return ValueText.oneOf(choices.getValue(), text);
      }
    }
    if (type == boolean.class || key.endsWith(".enabled")) {
      return truth(text);
    }
    if (type == int.class || type == long.class || NUMBER_KEY.matcher(key).find()) {
      long number = ValueText.number(key, text, ZoneId::systemDefault);
      return String.valueOf(type == int.class ? Math.toIntExact(number) : number);
    }
    return key.contains(".compression-") ? text.toLowerCase(Locale.ROOT) : text;
  }

  private static String probability(String text) {
    double value = Double.parseDouble(text);
    if (!(value > 0 && value < 1)) {
      throw new IllegalArgumentException("expected a number between 0 and 1");
    }
    return text;
  }

  /** These words do mean false to Iceberg, as all but "true" do. */
  private static String truth(String text) {
    return text.matches("(?i)no|off|0") ? "false" : ValueText.truth(text);
  }

  private static Map<String, Class<?>> declared() {
    Map<String, Field> fields = new HashMap<>();
    for (Field field : TableProperties.class.getFields()) {
      fields.put(field.getName(), field);
    }
    Map<String, Class<?>> types = new HashMap<>(Map.of(TableProperties.FORMAT_VERSION, int.class));
    fields.forEach(
        (name, field) -> {
          // The class also holds values, which have no dot, and prefixes, which end in one.
          if (KnownOptions.constant(field) instanceof String key
              && key.contains(".")
              && !key.endsWith(".")) {
            Field fallback = fields.get(name + "_DEFAULT");
            types.put(key, fallback == null ? String.class : fallback.getType());
          }
        });
    return types;
  }
}
