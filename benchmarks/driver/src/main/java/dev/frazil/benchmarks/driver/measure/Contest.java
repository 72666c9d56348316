package dev.frazil.benchmarks.driver.measure;

import java.util.List;

/**
 * A workload that is ready to be measured.
 *
 * @param subject the data, in a few words
 * @param contenders in the order of their turns; the first is the one that is profiled
 */
public record Contest(String subject, List<Contender> contenders, List<Ratio> ratios) {
  /** Asks for the first contender's time divided by the second's. */
  public record Ratio(Contender dividend, Contender divisor) {}

  /** Asks how many times as fast the contender is as its peer. */
  public static Contest between(String subject, Contender contender, Contender peer) {
    return new Contest(subject, List.of(contender, peer), List.of(new Ratio(peer, contender)));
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
