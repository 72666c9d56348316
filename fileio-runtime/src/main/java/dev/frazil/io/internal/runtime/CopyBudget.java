package dev.frazil.io.internal.runtime;

/**
 * Room for the copies from which a failed upload is repeated. A copy takes the place of queued
 * bytes that are about to be given back, so it counts in the total but needs no room there.
 */
public record CopyBudget(Budget copies, Budget total) {
  public static CopyBudget unshared(long bytes) {
    return new CopyBudget(new Budget(bytes, null), new Budget(bytes, null));
  }

  public boolean tryTake(long bytes) {
    if (!copies.tryTake(bytes)) {
      return false;
    }
    total.take(bytes);
    return true;
  }

  public void giveBack(long bytes) {
    copies.giveBack(bytes);
    total.giveBack(bytes);
  }
}
