package dev.frazil.flink.maintenance.internal.plan;

/** The kinds of maintenance, in the order in which one run does them. */
public enum Task {
  REWRITE("RewriteDataFiles", 0),
  CONVERT("ConvertEqualityDeletes", 3),
  EXPIRE("ExpireSnapshots", 1),
  ORPHANS("DeleteOrphanFiles", 2);

  private final String label;
  private final int index;

  Task(String label, int index) {
    this.label = label;
    this.index = index;
  }

  public boolean rewrites() {
    return this == REWRITE || this == CONVERT;
  }

  /** Returns the number in metrics, which is the same whichever tasks are on. */
  public int index() {
    return index;
  }

  /** Returns the name in metrics and logs. */
  @Override
  public String toString() {
    return label;
  }
}
