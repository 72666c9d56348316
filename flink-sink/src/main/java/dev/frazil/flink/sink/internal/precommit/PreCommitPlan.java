package dev.frazil.flink.sink.internal.precommit;

import dev.frazil.flink.sink.internal.commit.TableChange;
import java.io.Serializable;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.jspecify.annotations.Nullable;

/**
 * What the sink's commits look like.
 *
 * @param spec the spec that the writers use
 * @param emptyCommitPeriod how many checkpoints in a row without files make an empty snapshot
 * @param stagingFolder where staged manifests go; null is the table's metadata folder
 */
public record PreCommitPlan(
    String branch,
    TableChange change,
    PartitionSpec spec,
    Map<String, String> snapshotProperties,
    int emptyCommitPeriod,
    @Nullable String stagingFolder)
    implements Serializable {}
