package dev.frazil.flink;

import org.apache.flink.FlinkVersion;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Refuses a Flink that would otherwise fail later, for want of some class or method. */
final class FlinkReleases {
  private static final Logger LOG = LoggerFactory.getLogger(FlinkReleases.class);
  private static final int MAJOR = 2;
  private static final int OLDEST_MINOR = 1;
  private static final int NEWEST_MINOR = 3;

  private FlinkReleases() {}

  static void requireSupported() {
    requireSupported(FlinkVersion.current().toString());
  }

  /** A later minor release keeps the APIs that Frazil uses, as a rule, so it is only warned of. */
  static void requireSupported(String release) {
    String[] numbers = release.split("\\.", -1);
    int minor = Integer.parseInt(numbers[1]);
    String finding =
        "Frazil runs on Flink %1$d.%2$d to %1$d.%3$d, but this is Flink %4$s."
            .formatted(MAJOR, OLDEST_MINOR, NEWEST_MINOR, release);
    if (Integer.parseInt(numbers[0]) != MAJOR || minor < OLDEST_MINOR) {
      throw new IllegalStateException(
          finding + " Move to one of those releases, or use Apache Iceberg's own connector.");
    }
    if (minor > NEWEST_MINOR) {
      LOG.warn("{} It may work, but has not been tested.", finding);
    }
  }
}
