package dev.frazil.flink.internal.options;

import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.util.TimeUtils;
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

  /** Refuses a given key that is no option, and a misspelt key in the config. */
  public static Options of(Map<String, String> given, ReadableConfig flinkConfig) {
    Map<String, String> config = flinkConfig.toMap();
    KnownOptions.refuseUnknown(given.keySet());
    KnownOptions.refuseTyposInConfig(config.keySet());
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

  private <T> Optional<T> parse(
      Option<T> option, Map<String, String> values, @Nullable String key) {
    String text = key == null ? null : values.get(key);
    if (text == null) {
      return Optional.empty();
    }
    try {
      return Configuration.fromMap(Map.of(option.key(), plain(option, ValueText.strip(text))))
          .getOptional(option.declaration());
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw ValueText.refusal(Objects.requireNonNull(key), text, e);
    }
  }

  /** Returns a value in the one spelling that Flink's parser takes. */
  private String plain(Option<?> option, String text) {
    Class<?> type = option.type();
    if (type == Long.class || type == Integer.class) {
      long number = ValueText.number(option.key(), text, this::sessionZone);
      return String.valueOf(type == Integer.class ? Math.toIntExact(number) : number);
    }
    if (type == Double.class) {
      return String.valueOf(Double.parseDouble(text));
    }
    if (type == Boolean.class) {
      return ValueText.truth(text);
    }
    if (type == MemorySize.class) {
      return String.valueOf(ValueText.bytes(text));
    }
    if (type == Duration.class) {
      return TimeUtils.formatWithHighestUnit(ValueText.duration(text));
    }
    return type.isEnum()
        ? ValueText.oneOf(Stream.of(type.getEnumConstants()).map(Object::toString).toList(), text)
        : text;
  }

  private ZoneId sessionZone() {
    String zone = config.getOrDefault("table.local-time-zone", "default");
    return zone.equals("default") ? ZoneId.systemDefault() : ZoneId.of(zone);
  }
}
