package dev.frazil.flink.sink.internal.commit;

import dev.frazil.engine.internal.EngineChoice;
import dev.frazil.engine.internal.deletes.PositionDeletes;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.table.LiveFiles;
import java.util.Map;

/** What a committer keeps from commit to commit, for as long as it keeps the table. */
public record CommitTools(
    OpenTable open, PositionDeletes positionDeletes, LiveFiles liveFiles, LocalDisk disk) {
  static CommitTools of(OpenTable open, LocalDisk disk) {
    return new CommitTools(
        open,
        new PositionDeletes(
            open.table(), Map.of(), EngineChoice.AUTO, EngineChoice.AUTO, open.planningPool()),
        new LiveFiles(open),
        disk);
  }
}
