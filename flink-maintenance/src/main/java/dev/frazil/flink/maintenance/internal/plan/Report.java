package dev.frazil.flink.maintenance.internal.plan;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What one run of a task did.
 *
 * @param failures why all or part of it was not done
 */
public record Report(Task task, Map<Count, Long> counts, List<String> failures)
    implements Serializable {

  /** The things that tasks count, under their names as metrics. */
  public enum Count {
    PLANNED_GROUPS("plannedGroups"),
    ADDED_FILES("addedDataFileNum"),
    ADDED_BYTES("addedDataFileSize"),
    REMOVED_FILES("removedDataFileNum"),
    REMOVED_BYTES("removedDataFileSize"),
    FAILED_FILES("failedDataFileNum"),
    REMOVED_DELETE_FILES("removedDeleteFileNum"),
    DELETED("deleteSucceeded"),
    NOT_DELETED("deleteFailed");

    private final String metric;

    Count(String metric) {
      this.metric = metric;
    }

    public String metric() {
      return metric;
    }
  }

  /** Returns the same for another task, since one rewrite may serve two. */
  public Report as(Task other) {
    return new Report(other, counts, failures);
  }

  public static Report failed(Task task, Throwable cause) {
    return new Report(task, Map.of(), List.of(cause.toString()));
  }
}
