package dev.frazil.vectorized.internal.read.prune;

import dev.frazil.vectorized.internal.read.file.Footer;
import dev.frazil.vectorized.internal.read.file.PageLayout;
import dev.frazil.vectorized.internal.read.file.RowGroupInfo;
import dev.frazil.vectorized.internal.read.file.SchemaNode;
import dev.frazil.vectorized.internal.read.file.Spans;
import dev.frazil.vectorized.internal.read.file.UnreadableException;
import dev.frazil.vectorized.internal.read.page.Workspace;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What is known about one row group without reading its data pages. */
final class RowGroupEvidence {
  private final Footer footer;
  private final RowGroupInfo group;
  private final Workspace workspace;

  /** From the scan's start position on. */
  private final Spans allRows;

  private final Map<SchemaNode, ChunkEvidence> chunks = new LinkedHashMap<>();
  private final Set<LeafTest> undecided = new LinkedHashSet<>();

  RowGroupEvidence(Footer footer, RowGroupInfo group, long startPosition, Workspace workspace) {
    this.footer = footer;
    this.group = group;
    this.workspace = workspace;
    this.allRows = Spans.of(Math.max(0, startPosition - group.firstPosition()), group.rowCount());
  }

  private ChunkEvidence chunk(SchemaNode leaf) {
    return chunks.computeIfAbsent(leaf, key -> new ChunkEvidence(footer, group, key, workspace));
  }

  boolean statisticsAllow(Condition condition) {
    return !condition.narrow(allRows, this::byStatistics).isEmpty();
  }

  private Spans byStatistics(LeafTest test) {
    ValueRange range = chunk(test.leaf()).range(test);
    if (!test.someMayPass(range)) {
      return new Spans();
    }
    if (test.someMayFail(range)) {
      undecided.add(test);
    }
    return allRows;
  }

  void askForIndexes(List<SchemaNode> leaves, IndexReads reads) {
    boolean mayDropPages = allRows.total() < group.rowCount();
    for (LeafTest test : undecided) {
      mayDropPages |= chunk(test.leaf()).askForIndexes(test, reads);
    }
    if (mayDropPages) {
      leaves.forEach(leaf -> chunk(leaf).askForLayout(reads));
    }
  }

  Survivor conclude(Condition condition, List<SchemaNode> leaves) {
    Spans rows = undecided.isEmpty() ? allRows : condition.narrow(allRows, this::byIndexes);
    Map<SchemaNode, PageLayout> layouts = new HashMap<>();
    if (!rows.isEmpty() && rows.total() < group.rowCount()) {
      for (SchemaNode leaf : leaves) {
        PageLayout layout = chunk(leaf).layout();
        if (layout != null) {
          layouts.put(leaf, layout);
        }
      }
    }
    chunks.values().forEach(ChunkEvidence::release);
    chunks.clear();
    return new Survivor(group, rows, layouts);
  }

  private Spans byIndexes(LeafTest test) {
    try {
      return undecided.contains(test)
          ? chunk(test.leaf()).rowsThatMayPass(test)
          : byStatistics(test);
    } catch (UnreadableException e) {
      throw e.inColumn(test.leaf().path());
    }
  }
}
