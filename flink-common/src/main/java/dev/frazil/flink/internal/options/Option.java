package dev.frazil.flink.internal.options;

import java.util.Map;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * An option, with the other places where its value may stand.
 *
 * @param declaration its key in hints, table options and builders, with type, default and meaning
 * @param configKey its key in Flink's configuration, if it has one
 * @param tableProperty the table property that it overrides, if there is one
 */
public record Option<T>(
    ConfigOption<T> declaration, @Nullable String configKey, @Nullable String tableProperty) {

  /** Declares an option that only hints, table options and builders set. */
  public static <T> Option<T> of(ConfigOption<T> declaration) {
    return new Option<>(declaration, null, null);
  }

  /** Declares an option that has one key as a hint, a Flink setting and a table property. */
  public static <T> Option<T> everywhere(ConfigOption<T> declaration) {
    return new Option<>(declaration, declaration.key(), declaration.key());
  }

  /** Lets Flink's configuration set it, under its key after a prefix that may be empty. */
  public Option<T> inConfig(String prefix) {
    return new Option<>(declaration, prefix + key(), tableProperty);
  }

  public Option<T> orTableProperty(String property) {
    return new Option<>(declaration, configKey, property);
  }

  /** Flink keeps an option's type to itself, so a value has to tell it. */
  Class<?> type() {
    Object value = declaration.defaultValue();
    if (value == null) {
      try {
        value = Configuration.fromMap(Map.of(key(), "1")).get(declaration);
      } catch (IllegalArgumentException neitherNumberNorText) {
        return Object.class;
      }
    }
    return value instanceof Enum<?> choice ? choice.getDeclaringClass() : value.getClass();
  }

  public String key() {
    return declaration.key();
  }
}
