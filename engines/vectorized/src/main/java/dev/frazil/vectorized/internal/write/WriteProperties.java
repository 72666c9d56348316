package dev.frazil.vectorized.internal.write;

import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.FileContent;

/** Typed access to properties. For a delete file, {@code write.delete.*} goes before the rest. */
record WriteProperties(Map<String, String> values, FileContent content) {
  boolean has(String key) {
    return values.containsKey(effective(key));
  }

  String text(String key, String defaultValue) {
    return values.getOrDefault(effective(key), defaultValue).strip();
  }

  boolean flag(String key, boolean defaultValue) {
    return switch (text(key, Boolean.toString(defaultValue)).toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw invalid(key, "true or false");
    };
  }

  long positive(String key, long defaultValue) {
    return has(key) ? number(key, 1, Long.MAX_VALUE) : defaultValue;
  }

  long number(String key, long min, long max) {
    try {
      long number = Long.parseLong(text(key, ""));
      if (number >= min && number <= max) {
        return number;
      }
    } catch (NumberFormatException expected) {
      // Refused below, like a number out of range.
    }
    throw invalid(
        key, "a whole number from " + min + (max == Long.MAX_VALUE ? " up" : " to " + max));
  }

  double share(String key, double defaultValue) {
    try {
      double share = Double.parseDouble(text(key, Double.toString(defaultValue)));
      if (share > 0 && share < 1) {
        return share;
      }
    } catch (NumberFormatException expected) {
      // Refused below, like a number out of range.
    }
    throw invalid(key, "a number between 0 and 1");
  }

  IllegalArgumentException invalid(String key, String expected) {
    return new IllegalArgumentException(
        "property %s is '%s', but must be %s".formatted(effective(key), text(key, ""), expected));
  }

  private String effective(String key) {
    if (content == FileContent.DATA) {
      return key;
    }
    String deleteKey = key.replace("write.parquet.", "write.delete.parquet.");
    return values.containsKey(deleteKey) ? deleteKey : key;
  }
}
