package dev.frazil.vectorized.internal.read.prune;

import dev.frazil.vectorized.internal.read.file.PageLayout;
import dev.frazil.vectorized.internal.read.file.RowGroupInfo;
import dev.frazil.vectorized.internal.read.file.SchemaNode;
import dev.frazil.vectorized.internal.read.file.Spans;
import java.util.Map;

/** The rows of a row group that may match and, if that is not all, the leaves' page layouts. */
public record Survivor(RowGroupInfo group, Spans rows, Map<SchemaNode, PageLayout> pageLayouts) {}
