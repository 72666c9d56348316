package dev.frazil.flink.maintenance.internal.flow;

import dev.frazil.flink.maintenance.internal.plan.Task;
import dev.frazil.flink.maintenance.internal.rewrite.RewritePart;
import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One round of maintenance. Only one is under way at a time.
 *
 * @param messageCount how many messages carry it, which is one even if no file is rewritten
 * @param pendingSinceMillis the time from which on the job may have files yet to commit
 * @param planningFailure why compaction could not be planned, if it could not
 */
record Run(
    String id,
    Set<Task> tasks,
    int messageCount,
    long startMillis,
    long pendingSinceMillis,
    @Nullable String planningFailure)
    implements Serializable {

  /** Goes from the trigger to a rewriter. */
  record Work(Run run, @Nullable RewritePart part) implements Serializable {}

  /** Goes from a rewriter to the finisher. */
  record Done(Run run, RewritePart.@Nullable Outcome outcome) implements Serializable {}
}
