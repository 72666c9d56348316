package dev.frazil.benchmarks.driver.measure;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A workload that is ready to be measured.
 *
 * @param subject the data, in a few words
 * @param contenders in the order of their turns; the first is the one that is profiled
 */
public record Contest(String subject, List<Contender> contenders, List<Ratio> ratios) {
  /** Asks for the first contender's time divided by the second's. */
  public record Ratio(Contender dividend, Contender divisor, @Nullable Goal goal) {
    public Ratio(Contender dividend, Contender divisor) {
      this(dividend, divisor, null);
    }
  }

  /** Asks how many times as fast the contender is as its peer. */
  public static Contest between(String subject, Contender contender, Contender peer) {
    return of(subject, contender).beside(peer, null);
  }

  public static Contest of(String subject, Contender contender) {
    return new Contest(subject, List.of(contender), List.of());
  }

  /** Adds a peer, and asks for its time divided by the first contender's. */
  public Contest beside(Contender peer, @Nullable Goal goal) {
    return with(peer, new Ratio(peer, contenders.get(0), goal));
  }

  /** Adds a peer that should be faster, and asks for the first contender's time divided by its. */
  public Contest above(Contender peer, @Nullable Goal goal) {
    return with(peer, new Ratio(contenders.get(0), peer, goal));
  }

  private Contest with(Contender peer, Ratio ratio) {
    return new Contest(
        subject,
        Stream.concat(contenders.stream(), Stream.of(peer)).toList(),
        Stream.concat(ratios.stream(), Stream.of(ratio)).toList());
  }

  public Contest without(String name) {
    List<Contender> rest = contenders.stream().filter(one -> !one.name().equals(name)).toList();
    return new Contest(
        subject,
        rest,
        ratios.stream()
            .filter(ratio -> rest.contains(ratio.dividend()) && rest.contains(ratio.divisor()))
            .toList());
  }
}
