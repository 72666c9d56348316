package dev.frazil.flink.source.internal.enumerator;

import dev.frazil.flink.source.internal.planner.Progress;
import dev.frazil.flink.source.internal.split.ScanSplit;
import java.util.List;

/** How far a table has been planned, and the planned splits that no reader has yet. */
public record EnumeratorState(
    String tableName, String tableUuid, Progress progress, List<ScanSplit> unassigned) {}
