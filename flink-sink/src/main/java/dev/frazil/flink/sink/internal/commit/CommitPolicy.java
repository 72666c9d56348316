package dev.frazil.flink.sink.internal.commit;

import dev.frazil.flink.internal.options.WriteOptions.OnMissingFiles;
import dev.frazil.flink.internal.options.WriteOptions.OnUnknownCommit;
import java.io.Serializable;

/** How much the ledger remembers, and what the user has decided for the cases it cannot settle. */
public record CommitPolicy(
    int retainedRuns, OnUnknownCommit onUnknown, OnMissingFiles onMissingFiles)
    implements Serializable {}
