package dev.frazil.vectorized.internal.read.file;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** A group or a leaf column of a file's schema, with its levels. */
public final class SchemaNode {
  private final SchemaElement element;
  private final @Nullable SchemaNode parent;
  private final List<SchemaNode> children = new ArrayList<>(0);
  private final int definition;
  private final int repetition;
  private final int entryDefinition;
  private int leafIndex = -1;

  private SchemaNode(SchemaElement element, @Nullable SchemaNode parent) {
    this.element = element;
    this.parent = parent;
    if (parent == null) {
      definition = 0;
      repetition = 0;
      entryDefinition = 0;
    } else if (element.repetition_type == null) {
      throw UnreadableException.damaged("field " + element.name + " has no repetition");
    } else {
      boolean repeated = element.repetition_type == FieldRepetitionType.REPEATED;
      boolean required = element.repetition_type == FieldRepetitionType.REQUIRED;
      definition = parent.definition + (required ? 0 : 1);
      repetition = parent.repetition + (repeated ? 1 : 0);
      entryDefinition = repeated ? definition : parent.entryDefinition;
    }
  }

  /** Builds the tree from the footer's depth-first list, and collects its leaves. */
  static SchemaNode parse(List<SchemaElement> elements, List<SchemaNode> leaves) {
    Iterator<SchemaElement> rest = elements.iterator();
    SchemaNode root = parse(rest, null, 0, leaves);
    if (rest.hasNext()) {
      throw UnreadableException.damaged("the schema has fields outside its root");
    }
    return root;
  }

  private static SchemaNode parse(
      Iterator<SchemaElement> rest,
      @Nullable SchemaNode parent,
      int depth,
      List<SchemaNode> leaves) {
    Limits.checkDepth(depth, "the schema");
    if (!rest.hasNext()) {
      throw UnreadableException.damaged("the schema ends early");
    }
    SchemaNode node = new SchemaNode(rest.next(), parent);
    if (parent != null && node.element.type != null && node.element.num_children == 0) {
      node.leafIndex = leaves.size();
      leaves.add(node);
    }
    for (int child = 0; child < node.element.num_children; child++) {
      node.children.add(parse(rest, node, depth + 1, leaves));
    }
    return node;
  }

  public SchemaElement element() {
    return element;
  }

  public String name() {
    return element.name;
  }

  public String path() {
    return parent == null || parent.parent == null ? name() : parent.path() + "." + name();
  }

  public List<SchemaNode> children() {
    return children;
  }

  public @Nullable SchemaNode child(String name) {
    return children.stream().filter(child -> child.name().equals(name)).findFirst().orElse(null);
  }

  public boolean isLeaf() {
    return leafIndex >= 0;
  }

  /** Returns the place of this leaf's chunk in each row group. */
  public int leafIndex() {
    return leafIndex;
  }

  public boolean isTopLevel() {
    return parent != null && parent.parent == null;
  }

  public boolean isRepeated() {
    return element.repetition_type == FieldRepetitionType.REPEATED;
  }

  /** Returns the definition level from which this node is present. */
  public int definition() {
    return definition;
  }

  /** Returns how many repeated nodes lead here, this one included. */
  public int repetition() {
    return repetition;
  }

  /** Returns the definition level from which the nearest repeated node has an entry, or 0. */
  public int entryDefinition() {
    return entryDefinition;
  }

  /** Returns {@link #entryDefinition} as it is just above this node. */
  public int outerEntryDefinition() {
    return parent == null ? 0 : parent.entryDefinition;
  }

  /** Returns whether any field at or below this one has an id. */
  public boolean hasFieldIds() {
    return (parent != null && element.isSetField_id())
        || children.stream().anyMatch(SchemaNode::hasFieldIds);
  }

  /** Returns the first leaf at or below this node, if there is one. */
  public @Nullable SchemaNode firstLeaf() {
    SchemaNode leaf = isLeaf() ? this : null;
    for (int child = 0; leaf == null && child < children.size(); child++) {
      leaf = children.get(child).firstLeaf();
    }
    return leaf;
  }
}
