package dev.frazil.io.internal.runtime;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Waiting during clean-up. */
public final class Monitors {
  private Monitors() {}

  /**
   * Waits on a monitor until the condition holds or the time is up, and returns whether it holds.
   * Clean-up often runs on an interrupted thread, so an interrupt is kept for later.
   */
  public static boolean awaitUninterruptibly(Object monitor, BooleanSupplier done, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    boolean interrupted = false;
    try {
      synchronized (monitor) {
        while (!done.getAsBoolean()) {
          long left = deadline - System.nanoTime();
          if (left <= 0) {
            return false;
          }
          try {
            TimeUnit.NANOSECONDS.timedWait(monitor, left);
          } catch (InterruptedException e) {
            interrupted = true;
          }
        }
        return true;
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
