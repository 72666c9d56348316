package dev.frazil.flink.maintenance.internal.flow;

import dev.frazil.flink.maintenance.internal.rewrite.RightOfWay;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.CommittableSummary;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns a committer's output into checkpoint ids. It is chained to the committer, so by waiting it
 * keeps the next commit back, and that is how a compaction gets its turn under steady deletes. Only
 * progress depends on it: every commit is validated all the same.
 */
final class CommitterGate<T> extends RichMapFunction<CommittableMessage<T>, Long> {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(CommitterGate.class);
  private static final String OPEN = "open";
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
  private static final long POLL_MILLIS = 10;

  private final String lockName;
  private String servedClaim = OPEN;

  CommitterGate(String lockName) {
    this.lockName = lockName;
  }

  /** Returns the compaction's side of the gate. */
  static RightOfWay rightOfWay(RunLock lock) {
    return new RightOfWay() {
      @Override
      public void claim() {
        set(UUID.randomUUID().toString());
      }

      @Override
      public void release() {
        set(OPEN);
      }

      private void set(String claim) {
        try {
          lock.gate().set(claim);
        } catch (IOException e) {
          LOG.info("Compaction cannot reach the committer through the JobManager", e);
        }
      }
    };
  }

  @Override
  public Long map(CommittableMessage<T> message) throws InterruptedException {
    if (message instanceof CommittableSummary<T>) {
      try {
        giveWay();
      } catch (IOException e) {
        LOG.info("The committer cannot ask the JobManager whether a compaction is waiting", e);
      }
    }
    return message.getCheckpointId();
  }

  private void giveWay() throws IOException, InterruptedException {
    StreamingRuntimeContext context = (StreamingRuntimeContext) getRuntimeContext();
    SharedValue gate = new RunLock(context.getGlobalAggregateManager(), lockName).gate();
    String claim = gate.get();
    if (claim.isEmpty() || claim.equals(OPEN) || claim.equals(servedClaim)) {
      return;
    }
    servedClaim = claim;
    long start = System.nanoTime();
    while (claim.equals(gate.get()) && System.nanoTime() - start < LONGEST_WAIT.toNanos()) {
      Thread.sleep(POLL_MILLIS);
    }
  }
}
