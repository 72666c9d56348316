package dev.frazil.benchmarks.protocol;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.JMException;
import javax.management.ObjectName;

/** What the JVM can tell of its heap. */
final class Heap {
  private static final long MILLIS_BETWEEN_LOOKS = 150;

  private Heap() {}

  /** Counts ended threads too. The attribute came with Java 17.0.9, and its getter with 21. */
  static long allocatedBytes() throws JMException {
    return (Long)
        ManagementFactory.getPlatformMBeanServer()
            .getAttribute(
                new ObjectName(ManagementFactory.THREAD_MXBEAN_NAME), "TotalThreadAllocatedBytes");
  }

  /** Collects all garbage again and again during the command, and returns the most that stayed. */
  static long peakLiveBytes(Commands commands, String command) throws Exception {
    AtomicLong peak = new AtomicLong();
    ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor();
    try {
      watcher.scheduleWithFixedDelay(
          () -> peak.accumulateAndGet(liveBytes(), Math::max),
          0,
          MILLIS_BETWEEN_LOOKS,
          TimeUnit.MILLISECONDS);
      commands.run(command);
    } finally {
      watcher.shutdown();
    }
    return peak.get();
  }

  private static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
        .sum();
  }
}
