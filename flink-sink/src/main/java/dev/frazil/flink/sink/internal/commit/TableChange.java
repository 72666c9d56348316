package dev.frazil.flink.sink.internal.commit;

import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.ReplacePartitions;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.ExpressionParser;

/** What a commit does with its files, and with the rows that the table already has. */
public sealed interface TableChange extends Serializable {
  SnapshotUpdate<?> prepare(Table table, List<DataFile> files);

  /** Keeps all rows. */
  record Append() implements TableChange {
    @Override
    public SnapshotUpdate<?> prepare(Table table, List<DataFile> files) {
      AppendFiles append = table.newAppend();
      files.forEach(append::appendFile);
      return append;
    }
  }

  /** Replaces each partition that has a new file. */
  record ReplaceWrittenPartitions() implements TableChange {
    @Override
    public SnapshotUpdate<?> prepare(Table table, List<DataFile> files) {
      if (files.isEmpty()) {
        return table.newAppend();
      }
      ReplacePartitions replace = table.newReplacePartitions();
      files.forEach(replace::addFile);
      return replace;
    }
  }

  /** Replaces the rows that match a filter, given in Iceberg's JSON form, even with no new file. */
  record ReplaceMatching(String filterJson) implements TableChange {
    @Override
    public SnapshotUpdate<?> prepare(Table table, List<DataFile> files) {
      OverwriteFiles overwrite =
          table
              .newOverwrite()
              .overwriteByRowFilter(ExpressionParser.fromJson(filterJson, table.schema()));
      files.forEach(overwrite::addFile);
      // Iceberg's check needs a file to take the spec from.
      return files.isEmpty() ? overwrite : overwrite.validateAddedFilesMatchOverwriteFilter();
    }
  }
}
