package dev.frazil.flink.maintenance.internal.flow;

/** When maintenance runs. */
public enum Mode {
  /** Each task once, at the end of the input, which the job waits for. */
  ONCE,
  /** By schedule, in a job that writes nothing else. */
  ALONE,
  /** By schedule, behind a committer that sends the id of each checkpoint it has committed. */
  BESIDE_INGEST
}
