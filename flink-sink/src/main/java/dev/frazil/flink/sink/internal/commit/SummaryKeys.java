package dev.frazil.flink.sink.internal.commit;

import java.util.Set;

/** The entries that the sink adds to a snapshot's summary. */
public final class SummaryKeys {
  public static final String JOB_ID = "flink.job-id";
  public static final String OPERATOR_ID = "flink.operator-id";
  public static final String CHECKPOINT_ID = "flink.max-committed-checkpoint-id";
  public static final String RUN_ID = "frazil.run-id";
  public static final String WATERMARK = "frazil.watermark";

  private static final Set<String> RESERVED =
      Set.of(
          JOB_ID,
          OPERATOR_ID,
          CHECKPOINT_ID,
          "engine-name",
          "engine-version",
          "iceberg-version",
          "operation");

  private SummaryKeys() {}

  /** Returns whether the sink or Iceberg writes this key, so that a user may not. */
  public static boolean isReserved(String key) {
    return RESERVED.contains(key) || key.startsWith("frazil.") || key.startsWith("total-");
  }
}
