package dev.frazil.flink.sink.internal.write;

import java.util.List;
import org.apache.iceberg.DataFile;

/** The files that one writer has stored since its last checkpoint. */
public record WrittenFiles(List<DataFile> dataFiles) {}
