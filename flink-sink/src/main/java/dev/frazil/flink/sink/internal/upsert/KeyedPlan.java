package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.flink.sink.internal.keys.KeyRouting;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How the writers of a keyed sink work.
 *
 * @param dropsUpdateBefore whether a -U is passed over, and not taken for a delete
 * @param stagingFolder where changed keys wait for their commit; null is the metadata folder
 */
public record KeyedPlan(
    KeyRouting routing,
    boolean dropsUpdateBefore,
    OldRows oldRows,
    String branch,
    @Nullable String stagingFolder)
    implements Serializable {

  /** Who finds the rows that the table already has for a changed key. */
  public enum OldRows {
    /** Each writer, in its index. That pays when there are many commits. */
    BY_INDEX,
    /** The committer, in one scan of the key columns. */
    BY_COMMITTER,
    /** Every reader, from equality deletes. */
    BY_READERS
  }
}
