package dev.frazil.flink.sql.internal.layout;

import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;

/**
 * A column, or a transform of one.
 *
 * @param transform its name in Iceberg's specification, without any width
 * @param width of a bucket or truncate transform; 0 for the others
 */
record LayoutTerm(String transform, int width, int sourceId) {
  static final String IDENTITY = "identity";
  static final String BUCKET = "bucket";
  static final String TRUNCATE = "truncate";

  static LayoutTerm of(Transform<?, ?> transform, int sourceId) {
    String text = transform.toString();
    if (!text.matches("(bucket|truncate)\\[\\d+]")) {
      return new LayoutTerm(text, 0, sourceId);
    }
    int bracket = text.indexOf('[');
    int width = Integer.parseInt(text.substring(bracket + 1, text.length() - 1));
    return new LayoutTerm(text.substring(0, bracket), width, sourceId);
  }

  Transform<?, ?> toTransform() {
    return Transforms.fromString(width == 0 ? transform : transform + "[" + width + "]");
  }

  Term toIceberg(Schema schema) {
    String column = schema.findColumnName(sourceId);
    return transform.equals(IDENTITY)
        ? Expressions.ref(column)
        : Expressions.transform(column, toTransform());
  }

  /** Returns the form that {@link LayoutParser} reads. */
  String text(Schema schema) {
    String column =
        ColumnPaths.of(schema.asStruct(), sourceId).stream()
            .map(ColumnPaths::quotedIfNeeded)
            .collect(Collectors.joining("."));
    if (transform.equals(IDENTITY)) {
      return column;
    }
    return transform + "(" + (width == 0 ? "" : width + ", ") + column + ")";
  }
}
