package dev.frazil.benchmarks.driver.measure;

import java.math.BigDecimal;

/** A bound that a ratio should keep. */
public record Goal(double bound, boolean lower) {
  public static Goal atLeast(double bound) {
    return new Goal(bound, true);
  }

  public static Goal atMost(double bound) {
    return new Goal(bound, false);
  }

  public boolean heldBy(double ratio) {
    return lower ? ratio >= bound : ratio <= bound;
  }

  @Override
  public String toString() {
    return (lower ? "at least " : "at most ")
        + BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
  }
}
