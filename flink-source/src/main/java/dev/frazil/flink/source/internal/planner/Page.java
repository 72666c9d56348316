package dev.frazil.flink.source.internal.planner;

import dev.frazil.flink.source.internal.split.ScanSplit;
import java.util.List;

/**
 * One step of planning.
 *
 * @param progress where planning stands once these splits are kept
 * @param caughtUp whether the next step should wait for the monitor interval
 * @param skippedSnapshots how many snapshots that changed rows were passed over
 */
public record Page(
    List<ScanSplit> splits, Progress progress, boolean caughtUp, int skippedSnapshots) {}
