package dev.frazil.e2e.child;

import dev.frazil.testing.Loopback;
import org.apache.flink.configuration.Configuration;

/** Settings for embedded clusters in tests. */
public final class ClusterSettings {
  private ClusterSettings() {}

  /** Returns settings under which a cluster listens on loopback only and never restarts a job. */
  public static Configuration create() {
    Configuration configuration = Configuration.fromMap(Loopback.FLINK_SETTINGS);
    configuration.setString("rest.bind-port", "0");
    configuration.setString("restart-strategy.type", "none");
    return configuration;
  }
}
