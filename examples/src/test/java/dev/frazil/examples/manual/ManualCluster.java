package dev.frazil.examples.manual;

import dev.frazil.testing.Loopback;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.test.junit5.MiniClusterExtension;

/** The cluster on which the manual's examples run. */
final class ManualCluster {
  private ManualCluster() {}

  static MiniClusterExtension extension() {
    Configuration configuration = Configuration.fromMap(Loopback.FLINK_SETTINGS);
    configuration.setString("restart-strategy.type", "none");
    return new MiniClusterExtension(
        new MiniClusterResourceConfiguration.Builder()
            .setConfiguration(configuration)
            .setNumberSlotsPerTaskManager(4)
            .build());
  }
}
