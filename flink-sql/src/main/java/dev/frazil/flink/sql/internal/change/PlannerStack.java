package dev.frazil.flink.sql.internal.change;

import java.util.List;
import java.util.Set;

/** Why the planner asks for a table. No API tells a catalog that, so this reads the call stack. */
final class PlannerStack {
  private static final Set<String> STATEMENT_METHODS =
      Set.of("validateDelete", "validateUpdate", "convertDelete", "convertUpdate");

  private PlannerStack() {}

  /** Returns whether it is for any part of a DELETE or an UPDATE. */
  static boolean isChangingRows() {
    return frames().stream().anyMatch(frame -> STATEMENT_METHODS.contains(frame.getMethodName()));
  }

  /** Returns whether it is the table that a DELETE or an UPDATE changes, outside any subquery. */
  static boolean wantsTableToChange() {
    for (StackWalker.StackFrame frame : frames()) {
      if (STATEMENT_METHODS.contains(frame.getMethodName())) {
        return true;
      }
      // A subquery is validated by the first, and converted by the second.
      if (frame.getClassName().endsWith(".SelectNamespace")
          || frame.getMethodName().equals("convertQueryRecursive")) {
        return false;
      }
    }
    return false;
  }

  /** Returns whether the optimizer is replacing several scans of a table by one. */
  static boolean isMergingScans() {
    return frames().stream().anyMatch(frame -> frame.getClassName().endsWith(".ScanReuser"));
  }

  private static List<StackWalker.StackFrame> frames() {
    return StackWalker.getInstance()
        .walk(all -> all.filter(frame -> frame.getClassName().startsWith("org.apache.")).toList());
  }
}
