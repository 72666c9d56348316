package dev.frazil.flink.internal.options;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;
import org.jspecify.annotations.Nullable;

/**
 * Finds an option's value: as given, else in Flink's configuration, else among the table's
 * properties, else its default. It is read while the job is built, and never shipped.
 */
public final class Options {
  private final Map<String, String> given;
  private final Map<String, String> config;
  private final Map<String, String> tableProperties;

  private Options(
      Map<String, String> given, Map<String, String> config, Map<String, String> tableProperties) {
    this.given = given;
    this.config = config;
    this.tableProperties = tableProperties;
  }

  /** Refuses a given key that is no option, and an unknown {@code frazil.} key in the config. */
  public static Options of(Map<String, String> given, ReadableConfig flinkConfig) {
    Map<String, String> config = flinkConfig.toMap();
    KnownOptions.refuseUnknown(given.keySet());
    KnownOptions.refuseUnknown(config.keySet().stream().filter(KnownOptions::isFrazilKey).toList());
    return new Options(new HashMap<>(given), config, Map.of());
  }

  public Options withTableProperties(Map<String, String> properties) {
    return new Options(given, config, properties);
  }

  /** Returns the value of an option that has a default. */
  public <T> T get(Option<T> option) {
    return find(option).orElseGet(option.declaration()::defaultValue);
  }

  /** Returns the value that was set somewhere, without falling back on the default. */
  public <T> Optional<T> find(Option<T> option) {
    return parse(option, given, option.key())
        .or(() -> parse(option, config, option.configKey()))
        .or(() -> parse(option, tableProperties, option.tableProperty()));
  }

  /** Returns a number or a size in bytes that must lie between two bounds, both included. */
  public long bounded(Option<?> option, long least, long most) {
    Object value = get(option);
    long number = value instanceof MemorySize size ? size.getBytes() : ((Number) value).longValue();
    if (number < least || number > most) {
      throw new IllegalArgumentException(
          "Option %s must be %s, got %d"
              .formatted(
                  option.key(), number < least ? "at least " + least : "at most " + most, number));
    }
    return number;
  }

  /** Like {@link #bounded}, for an option that has no default. */
  public Optional<Long> boundedIfSet(Option<?> option, long least, long most) {
    return find(option).map(value -> bounded(option, least, most));
  }

  private static <T> Optional<T> parse(
      Option<T> option, Map<String, String> values, @Nullable String key) {
    String text = key == null ? null : values.get(key);
    if (text == null) {
      return Optional.empty();
    }
    try {
      return Configuration.fromMap(Map.of(option.key(), text.strip()))
          .getOptional(option.declaration());
    } catch (IllegalArgumentException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      String reason =
          cause instanceof NumberFormatException
              ? "expected a number. " + cause.getMessage()
              : cause.getMessage();
      throw new IllegalArgumentException(
          "Option %s cannot be '%s': %s".formatted(key, text, reason), e);
    }
  }
}
