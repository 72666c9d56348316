package dev.frazil.e2e.child;

import java.util.List;
import org.apache.flink.configuration.Configuration;

/** Settings for clusters in tests. */
public final class Loopback {
  private Loopback() {}

  /**
   * Returns settings under which a cluster listens on this machine only and never restarts a job.
   */
  public static Configuration configuration() {
    Configuration configuration = new Configuration();
    for (String key :
        List.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host")) {
      configuration.setString(key, "127.0.0.1");
    }
    configuration.setString("rest.bind-port", "0");
    configuration.setString("restart-strategy.type", "none");
    return configuration;
  }
}
