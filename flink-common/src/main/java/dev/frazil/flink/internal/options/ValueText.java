package dev.frazil.flink.internal.options;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.util.TimeUtils;

/**
 * Reads values as people type them. Iceberg's options are plain numbers whose keys end in their
 * unit, so the key tells which other spellings a value may have.
 */
final class ValueText {
  private static final Pattern EDGES = Pattern.compile("^[\\s\\h]+|[\\s\\h]+$");
  private static final Pattern WHOLE_NUMBER = Pattern.compile("[+-]?[0-9]+");
  private static final Pattern SIZE_KEY = Pattern.compile("(-bytes|target-size|open-file-cost)$");
  private static final Pattern SECONDS_KEY = Pattern.compile("-seconds?$");

  private static final DateTimeFormatter MOMENT =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .appendPattern("[ ][XXX][XX][X]")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private ValueText() {}

  /** Also strips the no-break spaces that come with text copied from a web page. */
  static String strip(String text) {
    return EDGES.matcher(text).replaceAll("");
  }

  /** Iceberg takes "yes" for false, so no word but these two is safe to guess at. */
  static String truth(String text) {
    return oneOf(List.of("true", "false"), text);
  }

  /** Returns the number in the key's own unit. A time that has no offset is local to the zone. */
  static long number(String key, String text, Supplier<ZoneId> zone) {
    if (WHOLE_NUMBER.matcher(text).matches()) {
      return Long.parseLong(text);
    }
    if (SIZE_KEY.matcher(key).find()) {
      return bytes(text);
    }
    if (key.endsWith("-ms")) {
      return whole(text, ChronoUnit.MILLIS);
    }
    if (SECONDS_KEY.matcher(key).find()) {
      return whole(text, ChronoUnit.SECONDS);
    }
    if (key.endsWith("timestamp")) {
      return epochMillis(text, zone);
    }
    throw new IllegalArgumentException("expected a number, with digits only");
  }

  static long bytes(String text) {
    try {
      // Flink's kb, mb and gb are powers of 1024, so KiB and its kin mean the same.
      return MemorySize.parseBytes(
          text.replaceAll("\\h", " ").replaceFirst("(?i)([kmgt])ib$", "$1b"));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "expected a number of bytes, or a whole number and a unit, as in 128 mb", e);
    }
  }

  static Duration duration(String text) {
    try {
      return TimeUtils.parseDuration(text.replaceAll("\\h", " "));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "expected a number, or a whole number and a unit, as in 10 s or 5 min", e);
    }
  }

  private static long whole(String text, ChronoUnit unit) {
    Duration time = duration(text);
    long count = time.dividedBy(unit.getDuration());
    if (!unit.getDuration().multipliedBy(count).equals(time)) {
      throw new IllegalArgumentException(
          "expected a whole number of " + unit.toString().toLowerCase(Locale.ROOT));
    }
    return count;
  }

  private static long epochMillis(String text, Supplier<ZoneId> zone) {
    TemporalAccessor parsed;
    try {
      parsed =
          MOMENT.parseBest(
              text.replaceFirst("(?<=^.{10})\\h+", "T"),
              OffsetDateTime::from,
              LocalDateTime::from,
              LocalDate::from);
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          "expected epoch milliseconds, or ISO text such as 2024-05-01T10:00:00Z", e);
    }
    if (parsed instanceof OffsetDateTime moment) {
      return moment.toInstant().toEpochMilli();
    }
    LocalDateTime local =
        parsed instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) parsed;
    return local.atZone(zone.get()).toInstant().toEpochMilli();
  }

  /** Returns the spelling of a choice, whatever the letter case, and with - and _ alike. */
  static String oneOf(List<String> choices, String text) {
    return choices.stream()
        .filter(choice -> choice.replace('_', '-').equalsIgnoreCase(text.replace('_', '-')))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("expected one of " + choices));
  }

  static IllegalArgumentException refusal(String key, String text, RuntimeException failure) {
    String reason =
        failure instanceof NumberFormatException || failure instanceof ArithmeticException
            ? "expected a number within the option's range"
            : failure.getMessage();
    return new IllegalArgumentException(
        "Option %s cannot be '%s': %s".formatted(key, text, reason), failure);
  }
}
