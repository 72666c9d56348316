package dev.frazil.flink.sql.internal.procedures;

import dev.frazil.flink.internal.options.Option;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.util.TimeUtils;
import org.jspecify.annotations.Nullable;

/** Reads arguments. Flink passes only literals, so lists and maps are text. */
final class Arguments {
  private Arguments() {}

  static <T> T required(String name, @Nullable T value) {
    if (value == null) {
      throw new IllegalArgumentException("the argument %s cannot be NULL.".formatted(name));
    }
    return value;
  }

  /** Refuses an argument that keeps its place in the list, but would have no effect. */
  static void refuse(String name, @Nullable Object value, String reason) {
    if (value != null) {
      throw new IllegalArgumentException(
          "the argument %s is not supported, since %s. Leave it out.".formatted(name, reason));
    }
  }

  static void refuseSparkTuning(
      @Nullable Integer maxConcurrentDeletes, @Nullable Boolean streamResults) {
    refuse("max_concurrent_deletes", maxConcurrentDeletes, "files are deleted in batches");
    refuse("stream_results", streamResults, "it concerns Spark's driver");
  }

  /** Reads {@code a, b}. */
  static List<String> list(@Nullable String text) {
    return text == null || text.isBlank()
        ? List.of()
        : Stream.of(text.split(",", -1)).map(String::strip).toList();
  }

  /** Reads {@code a=1, b=2}. */
  static Map<String, String> map(String name, @Nullable String text) {
    Map<String, String> entries = new HashMap<>();
    for (String entry : list(text)) {
      String[] sides = entry.split("=", 2);
      if (sides.length != 2 || entries.put(sides[0].strip(), sides[1].strip()) != null) {
        throw new IllegalArgumentException(
            "the argument %s must be distinct pairs such as 'a=1, b=2', got '%s'."
                .formatted(name, text));
      }
    }
    return entries;
  }

  static Duration duration(String name, String text) {
    try {
      return TimeUtils.parseDuration(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "the argument %s must be a duration such as '7 d', got '%s'.".formatted(name, text), e);
    }
  }

  static void putIfGiven(Map<String, String> options, Option<?> option, @Nullable Object value) {
    if (value != null) {
      options.put(option.key(), value.toString());
    }
  }
}
