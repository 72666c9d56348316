package dev.frazil.engine.batch;

/**
 * Holds struct as one child for each field, and variant as two children, its metadata and its value
 * in Parquet's variant encoding. Children have the struct's rows; under a null row their content is
 * unspecified.
 */
public final class StructVector extends Vector {
  public static final int VARIANT_METADATA = 0;
  public static final int VARIANT_VALUE = 1;

  private final Vector[] children;

  public StructVector(Vector[] children) {
    this.children = children;
  }

  public int childCount() {
    return children.length;
  }

  public Vector child(int index) {
    return children[index];
  }

  @Override
  public void reset() {
    super.reset();
    for (Vector child : children) {
      child.reset();
    }
  }

  @Override
  void grow(int capacity) {
    for (Vector child : children) {
      child.reserve(capacity);
    }
  }
}
