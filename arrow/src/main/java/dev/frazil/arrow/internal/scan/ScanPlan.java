package dev.frazil.arrow.internal.scan;

import dev.frazil.engine.internal.scan.ScanRequest;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableScan;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one reader.
 *
 * @param tasks what to read, or null if the scan is to be planned
 */
public record ScanPlan(
    ScanRequest request,
    TableScan scan,
    @Nullable Iterable<? extends FileScanTask> tasks,
    long limit,
    int parallelism,
    long memoryLimitBytes) {}
