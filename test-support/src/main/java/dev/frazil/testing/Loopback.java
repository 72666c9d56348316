package dev.frazil.testing;

import java.util.Map;

/** Keeps what tests start off the network. */
public final class Loopback {
  private static final String ADDRESS = "127.0.0.1";

  /** The settings that bind every port of a Flink cluster to this machine. */
  public static final Map<String, String> FLINK_SETTINGS =
      Map.of(
          "rest.address", ADDRESS,
          "rest.bind-address", ADDRESS,
          "jobmanager.rpc.address", ADDRESS,
          "jobmanager.bind-host", ADDRESS,
          "taskmanager.host", ADDRESS,
          "taskmanager.bind-host", ADDRESS);

  private Loopback() {}
}
