package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.flink.sink.internal.keys.RowAddress;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the data files that an index points into. No number is given out twice. */
final class FileNumbers {
  private final Map<String, Integer> numbers = new HashMap<>();
  private final Map<Integer, String> locations = new HashMap<>();
  private final BitSet present = new BitSet();
  private final BitSet own = new BitSet();
  private int last;

  int last() {
    return last;
  }

  int numberOf(String location) {
    Integer number = numbers.get(location);
    if (number != null) {
      return number;
    }
    if (last == RowAddress.MAX_FILE) {
      throw new IllegalStateException(
          "A writer has seen %d data files, and must restart to see more".formatted(last));
    }
    numbers.put(location, ++last);
    locations.put(last, location);
    present.set(last);
    return last;
  }

  /** Numbers a file that this writer wrote. */
  int addOwn(String location) {
    int number = numberOf(location);
    own.set(number);
    return number;
  }

  boolean isOwn(String location) {
    return own.get(numbers.getOrDefault(location, 0));
  }

  boolean isGone(int number) {
    return !present.get(number);
  }

  @Nullable String locationOf(int number) {
    return locations.get(number);
  }

  void forget(String location) {
    Integer number = numbers.remove(location);
    if (number != null) {
      locations.remove(number);
      present.clear(number);
    }
  }

  /** Keeps this writer's files, since their commit may be still to come. */
  void forgetOthers() {
    List.copyOf(numbers.keySet()).stream()
        .filter(location -> !isOwn(location))
        .forEach(this::forget);
  }
}
