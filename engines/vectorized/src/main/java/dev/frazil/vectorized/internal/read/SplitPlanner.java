package dev.frazil.vectorized.internal.read;

import dev.frazil.engine.FileScan;
import dev.frazil.vectorized.internal.read.column.Column;
import dev.frazil.vectorized.internal.read.column.LeafReader;
import dev.frazil.vectorized.internal.read.file.FileBytes;
import dev.frazil.vectorized.internal.read.file.Footer;
import dev.frazil.vectorized.internal.read.file.RowGroupInfo;
import dev.frazil.vectorized.internal.read.file.Spans;
import dev.frazil.vectorized.internal.read.page.Workspace;
import dev.frazil.vectorized.internal.read.prune.Pruner;
import dev.frazil.vectorized.internal.read.prune.Survivor;
import java.util.ArrayList;
import java.util.List;

/** Decides which rows of a file a scan needs, and which bytes hold them. */
final class SplitPlanner {
  private final FileScan scan;
  private final Footer footer;
  private final FileBytes bytes;
  private final Workspace workspace;
  private final List<Column> columns;
  private final List<LeafReader> leaves = new ArrayList<>();
  private final Pruner pruner;

  SplitPlanner(FileScan scan, Footer footer, FileBytes bytes, Workspace workspace) {
    this.scan = scan;
    this.footer = footer;
    this.bytes = bytes;
    this.workspace = workspace;
    List<RowGroupInfo> groups = footer.rowGroups().stream().filter(this::isWanted).toList();
    this.columns = Column.of(scan, footer.schema());
    columns.forEach(column -> leaves.addAll(column.leaves()));
    this.pruner = new Pruner(scan, footer, columns, groups, bytes, workspace);
  }

  private boolean isWanted(RowGroupInfo group) {
    // The last split has no end, since the file may be longer than its manifest says.
    boolean isLast = scan.lengthBytes() >= scan.file().fileSizeInBytes() - scan.startByte();
    return group.midpoint() >= scan.startByte()
        && (isLast || group.midpoint() - scan.startByte() < scan.lengthBytes())
        && group.firstPosition() + group.rowCount() > scan.startPosition();
  }

  /** Returns whether {@link #askForRows} will not have to wait. */
  boolean isReady() {
    return pruner.isReady();
  }

  /** Asks for all the split's pages at once. Storage serves them in order, within its budget. */
  SplitRows askForRows() {
    List<RowGroupPlan> plans = new ArrayList<>();
    for (Survivor survivor : pruner.survivors()) {
      RowGroupInfo group = survivor.group();
      long firstRow = Math.max(0, scan.startPosition() - group.firstPosition());
      Spans rows = survivor.rows().intersect(Spans.of(firstRow, group.rowCount()));
      if (!rows.isEmpty()) {
        List<ChunkPlan> chunks = new ArrayList<>(leaves.size());
        for (LeafReader leaf : leaves) {
          chunks.add(
              ChunkPlan.of(
                  leaf,
                  footer.chunk(group.metadata(), leaf.node()),
                  survivor.pageLayouts().get(leaf.node()),
                  rows));
        }
        plans.add(new RowGroupPlan(group, rows, chunks));
      }
    }
    Windows.request(plans, bytes);
    return new SplitRows(plans, columns, new DecodeOrder(scan, columns), workspace);
  }
}
