package dev.frazil.vectorized.internal.read.prune;

import dev.frazil.engine.FileScan;
import dev.frazil.vectorized.internal.read.column.Column;
import dev.frazil.vectorized.internal.read.column.LeafReader;
import dev.frazil.vectorized.internal.read.file.FileBytes;
import dev.frazil.vectorized.internal.read.file.Footer;
import dev.frazil.vectorized.internal.read.file.RowGroupInfo;
import dev.frazil.vectorized.internal.read.file.SchemaNode;
import dev.frazil.vectorized.internal.read.page.Workspace;
import java.util.ArrayList;
import java.util.List;

/**
 * Prunes in two steps. The footer's statistics come first; for the row groups that they leave, the
 * dictionaries, bloom filters and page indexes that can tell more are asked for together.
 */
public final class Pruner {
  private final Condition condition;
  private final List<SchemaNode> leaves;
  private final List<RowGroupEvidence> candidates = new ArrayList<>();
  private final IndexReads reads = new IndexReads();

  public Pruner(
      FileScan scan,
      Footer footer,
      List<Column> columns,
      List<RowGroupInfo> groups,
      FileBytes bytes,
      Workspace workspace) {
    condition = new ConditionBuilder(scan.file(), columns).build(scan.filter());
    leaves =
        columns.stream().flatMap(column -> column.leaves().stream()).map(LeafReader::node).toList();
    for (RowGroupInfo group : groups) {
      RowGroupEvidence evidence =
          new RowGroupEvidence(footer, group, scan.startPosition(), workspace);
      if (evidence.statisticsAllow(condition)) {
        evidence.askForIndexes(leaves, reads);
        candidates.add(evidence);
      }
    }
    reads.start(bytes);
  }

  /** Returns whether {@link #survivors} will not have to wait. */
  public boolean isReady() {
    return reads.haveArrived();
  }

  /** Returns what is left of each row group, which may be no row. Call it once. */
  public List<Survivor> survivors() {
    List<Survivor> survivors = new ArrayList<>();
    for (RowGroupEvidence evidence : candidates) {
      survivors.add(evidence.conclude(condition, leaves));
    }
    candidates.clear();
    return survivors;
  }
}
