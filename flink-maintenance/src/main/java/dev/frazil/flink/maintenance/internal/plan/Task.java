package dev.frazil.flink.maintenance.internal.plan;

/** The kinds of maintenance, in the order in which one run does them. */
public enum Task {
  REWRITE("RewriteDataFiles"),
  EXPIRE("ExpireSnapshots"),
  ORPHANS("DeleteOrphanFiles");

  private final String label;

  Task(String label) {
    this.label = label;
  }

  /** Returns the name in metrics and logs. */
  @Override
  public String toString() {
    return label;
  }
}
