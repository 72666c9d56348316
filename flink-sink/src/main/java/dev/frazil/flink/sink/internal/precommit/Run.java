package dev.frazil.flink.sink.internal.precommit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.frazil.flink.sink.internal.commit.CommitId;
import java.io.Serializable;
import java.util.UUID;

/** Gives commits their identity, so that a repeated commit is known and a new one never is. */
public sealed interface Run {
  CommitId identify(long checkpoint);

  /** One start of a job that takes checkpoints. What it repeats comes from state, with its id. */
  final class Checkpointed implements Run {
    private final UUID id = UUID.randomUUID();
    private long timeMillis;

    @Override
    public CommitId identify(long checkpoint) {
      timeMillis = Math.max(timeMillis, System.currentTimeMillis());
      return new CommitId(id, checkpoint, timeMillis);
    }
  }

  /**
   * A job without checkpoints. It recovers by starting over, so all attempts share one identity.
   */
  record Whole(UUID id, long timeMillis) implements Run, Serializable {
    public static Whole create() {
      return new Whole(UUID.randomUUID(), System.currentTimeMillis());
    }

    /** Keeps two jobs apart that were submitted from one graph. */
    Whole inJob(String jobId) {
      return new Whole(UUID.nameUUIDFromBytes((id + jobId).getBytes(UTF_8)), timeMillis);
    }

    @Override
    public CommitId identify(long checkpoint) {
      return new CommitId(id, CommitId.END_OF_INPUT, timeMillis);
    }
  }
}
