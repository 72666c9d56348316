package dev.frazil.flink.maintenance.internal.rewrite;

/** Which files a run rewrites. */
public enum RewriteGoal {
  /** Those that Iceberg's bin-pack planner chooses. */
  PACK,
  /** Those to which an equality delete applies. */
  FOLD,
  PACK_AND_FOLD
}
