package dev.frazil.flink.sink.internal.commit;

import java.util.Set;
import java.util.regex.Pattern;

/** The entries that the sink adds to a snapshot's summary. */
public final class SummaryKeys {
  public static final String JOB_ID = "flink.job-id";
  public static final String OPERATOR_ID = "flink.operator-id";
  public static final String CHECKPOINT_ID = "flink.max-committed-checkpoint-id";
  public static final String RUN_ID = "frazil.run-id";
  public static final String WATERMARK = "frazil.watermark";

  private static final Set<String> OTHERS =
      Set.of(JOB_ID, OPERATOR_ID, CHECKPOINT_ID, "operation", "replace-partitions");

  /** Iceberg's own entries. One that is set twice would fail every commit. */
  private static final Pattern ICEBERGS =
      Pattern.compile(
          "(added|deleted|removed|total)-(records|dvs|.*files|files-size|.*deletes)"
              + "|changed-partition-count|manifests-(created|kept|replaced)"
              + "|partition-summaries-included|engine-(name|version)|iceberg-version");

  private SummaryKeys() {}

  /** Returns whether the sink or Iceberg writes this key, so that a user may not. */
  public static boolean isReserved(String key) {
    return key.startsWith("frazil.") || OTHERS.contains(key) || ICEBERGS.matcher(key).matches();
  }
}
