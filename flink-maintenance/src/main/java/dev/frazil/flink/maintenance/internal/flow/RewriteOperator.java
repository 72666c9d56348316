package dev.frazil.flink.maintenance.internal.flow;

import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.maintenance.internal.rewrite.PartRewriter;
import dev.frazil.flink.maintenance.internal.rewrite.RewritePart;
import java.util.Objects;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Rewrites the parts that it is sent, one at a time. */
final class RewriteOperator extends BackgroundOperator<byte[]> {
  private static final long serialVersionUID = 1L;

  private transient @Nullable OpenTable open;
  private transient @Nullable String openedForRun;

  RewriteOperator(MaintenancePlan plan, Mode mode, String lockName) {
    super(plan, mode, lockName);
  }

  @Override
  public void processElement(StreamRecord<byte[]> message) {
    byte[] bytes = message.getValue();
    inBackground(
        () -> {
          Run.Work work = Messages.decode(bytes, Run.Work.class);
          send(
              new Run.Done(
                  work.run(), work.part() == null ? null : rewrite(work.run(), work.part())));
        });
  }

  private RewritePart.Outcome rewrite(Run run, RewritePart part) {
    try {
      return part.succeeded(
          PartRewriter.rewrite(tableFor(run), part, Objects.requireNonNull(plan.rewrite())));
    } catch (Throwable e) {
      warn("could not rewrite files", e);
      return part.failed(e);
    }
  }

  /** Each run loads the table anew, for a schema and credentials no older than its plan. */
  private synchronized Table tableFor(Run run) {
    if (open == null || !run.id().equals(openedForRun)) {
      closeTable();
      open = plan.table().open();
      openedForRun = run.id();
    }
    return open.table();
  }

  private synchronized void closeTable() {
    IOUtils.closeQuietly(open);
    open = null;
  }

  @Override
  public void close() throws Exception {
    try {
      super.close();
    } finally {
      closeTable();
    }
  }
}
