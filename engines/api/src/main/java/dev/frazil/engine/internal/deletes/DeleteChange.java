package dev.frazil.engine.internal.deletes;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.RowDelta;

/**
 * Stored delete files, one for each data file, and those that they take the place of. It holds only
 * on top of the snapshot that it was merged with.
 */
public record DeleteChange(List<DeleteFile> added, List<DeleteFile> superseded) {
  public static final DeleteChange NONE = new DeleteChange(List.of(), List.of());

  public boolean isEmpty() {
    return added.isEmpty();
  }

  public Set<String> referencedDataFiles() {
    return added.stream().map(DeleteFile::referencedDataFile).collect(Collectors.toSet());
  }

  /** Leaves it to the caller to say from which snapshot on the commit is validated. */
  public void applyTo(RowDelta delta) {
    added.forEach(delta::addDeletes);
    superseded.forEach(delta::removeDeletes);
    delta.validateDataFilesExist(referencedDataFiles());
  }
}
