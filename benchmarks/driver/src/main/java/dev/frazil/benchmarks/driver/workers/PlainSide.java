package dev.frazil.benchmarks.driver.workers;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.protocol.Reply;

/** A worker with no Flink job to start, whose empty job is the empty command. */
public record PlainSide(Worker worker, boolean compilesAsItRuns) implements Side {
  @Override
  public Reply emptyJob() {
    return worker.run("");
  }

  /** Runs a command that hashes its rows. */
  public void checkValues(String command, Checksum expected) {
    Checks.sameRows(
        worker.name() + "'s " + command, expected, worker.run(command).outcome().checksum());
  }

  /** Runs a command that only counts its rows: a busy consumer would keep a core at work itself. */
  public Reply count(String command, long rows) {
    Reply reply = worker.run(command);
    Checks.sameRows(
        worker.name() + "'s " + command, new Checksum(rows, 0), reply.outcome().checksum());
    return reply;
  }
}
