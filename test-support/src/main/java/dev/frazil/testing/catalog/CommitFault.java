package dev.frazil.testing.catalog;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the REST catalog does to one commit that adds a snapshot. */
public final class CommitFault {
  enum Kind {
    LOSE_REPLY,
    REJECT,
    HOLD
  }

  private final Kind kind;
  private final CompletableFuture<Supplier<RestReply>> commit = new CompletableFuture<>();
  private @Nullable RestReply outcome;

  CommitFault(Kind kind) {
    this.kind = kind;
  }

  /** Returns whether a commit has met this fault. */
  public boolean happened() {
    return commit.isDone();
  }

  /**
   * Applies the held commit now, under the requirements that it came with.
   *
   * @return whether it landed; it does not if the table has moved on since
   */
  public synchronized boolean apply() {
    if (kind != Kind.HOLD || !happened()) {
      throw new IllegalStateException("No commit is held");
    }
    if (outcome == null) {
      outcome = commit.join().get();
    }
    return outcome.succeeded();
  }

  RestReply meet(Supplier<RestReply> arrived) {
    RestReply unknown = RestReply.error(504, "CommitStateUnknownException", "Gateway timeout");
    RestReply reply =
        switch (kind) {
          case LOSE_REPLY -> {
            RestReply real = arrived.get();
            yield real.succeeded() ? unknown : real;
          }
          case REJECT -> RestReply.error(409, "CommitFailedException", "Injected conflict");
          case HOLD -> unknown;
        };
    if (kind != Kind.LOSE_REPLY || reply.equals(unknown)) {
      commit.complete(arrived);
    }
    return reply;
  }
}
