package dev.frazil.flink.sink.internal.commit;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.ReplacePartitions;
import org.apache.iceberg.expressions.ExpressionParser;

/**
 * What a commit does with its files, and with the rows that the table already has. {@link
 * TableChangeFormat} stores each kind.
 */
public interface TableChange extends Serializable {
  Landing begin(CommitInput input) throws IOException;

  /** Returns false if the change must show all at once, at the end of the input. */
  default boolean commitsAtBarriers() {
    return false;
  }

  /** Returns whether an input without rows changes the table too. */
  default boolean commitsWithoutFiles() {
    return false;
  }

  /** Keeps all rows. */
  record Append() implements TableChange {
    @Override
    public Landing begin(CommitInput input) {
      return (table, base, head) -> {
        AppendFiles append = table.newAppend();
        input.dataFiles().forEach(append::appendFile);
        return append;
      };
    }

    @Override
    public boolean commitsAtBarriers() {
      return true;
    }
  }

  /** Replaces each partition that has a new file. */
  record ReplaceWrittenPartitions() implements TableChange {
    @Override
    public Landing begin(CommitInput input) {
      List<DataFile> files = input.dataFiles();
      return (table, base, head) -> {
        if (files.isEmpty()) {
          return table.newAppend();
        }
        OlderSpecs.refuseOverlap(table, head, files);
        ReplacePartitions replace = table.newReplacePartitions();
        files.forEach(replace::addFile);
        return replace;
      };
    }
  }

  /** Replaces the rows that match a filter, given in Iceberg's JSON form, even with no new file. */
  record ReplaceMatching(String filterJson) implements TableChange {
    @Override
    public Landing begin(CommitInput input) {
      List<DataFile> files = input.dataFiles();
      return (table, base, head) -> {
        OverwriteFiles overwrite =
            table
                .newOverwrite()
                .overwriteByRowFilter(ExpressionParser.fromJson(filterJson, table.schema()));
        files.forEach(overwrite::addFile);
        // Iceberg's check needs a file to take the spec from.
        return files.isEmpty() ? overwrite : overwrite.validateAddedFilesMatchOverwriteFilter();
      };
    }

    @Override
    public boolean commitsWithoutFiles() {
      return true;
    }
  }
}
