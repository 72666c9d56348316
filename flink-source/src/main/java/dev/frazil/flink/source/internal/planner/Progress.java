package dev.frazil.flink.source.internal.planner;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far planning has come.
 *
 * @param snapshotId the snapshot that the phase speaks of, if it speaks of one
 * @param endSnapshotId the last snapshot of a bounded read of appends
 * @param nextPositions for each manifest begun, the position of its first entry not yet planned
 * @param lastFile the last file planned, where a snapshot's files are planned in an order instead
 * @param step the number of the snapshot that is being planned, or of the next one
 */
public record Progress(
    Phase phase,
    long snapshotId,
    @Nullable Long endSnapshotId,
    Map<String, Long> nextPositions,
    @Nullable String lastFile,
    long step) {
  public static final Progress UNSTARTED = new Progress(Phase.UNSTARTED, 0, null, Map.of());
  static final Progress DONE = new Progress(Phase.DONE, 0, null, Map.of());

  /** The names are stored in state. */
  public enum Phase {
    /** The options have not been resolved against the table. */
    UNSTARTED,
    /** The next snapshot is the first that the table ever had. */
    BEFORE_FIRST,
    /** Planning all files of the snapshot. */
    IN_TABLE,
    /** Planning the files that the snapshot appended, or for a changelog those that it changed. */
    IN_APPENDS,
    /** The next snapshot is this one's child. */
    AFTER,
    DONE
  }

  public Progress(
      Phase phase, long snapshotId, @Nullable Long endSnapshotId, Map<String, Long> nextPositions) {
    this(phase, snapshotId, endSnapshotId, nextPositions, null, 1);
  }

  public boolean isDone() {
    return phase == Phase.DONE;
  }

  boolean isInSnapshot() {
    return phase == Phase.IN_TABLE || phase == Phase.IN_APPENDS;
  }

  Progress moveTo(Phase next, long snapshot) {
    return new Progress(
        next, snapshot, endSnapshotId, Map.of(), null, isInSnapshot() ? step + 1 : step);
  }

  Progress endingAt(long snapshot) {
    return new Progress(phase, snapshotId, snapshot, nextPositions, lastFile, step);
  }

  Progress withPositions(Map<String, Long> positions) {
    return new Progress(phase, snapshotId, endSnapshotId, Map.copyOf(positions), null, step);
  }

  Progress afterFile(@Nullable String file) {
    return new Progress(phase, snapshotId, endSnapshotId, Map.of(), file, step);
  }
}
