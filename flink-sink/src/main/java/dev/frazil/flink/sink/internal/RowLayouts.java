package dev.frazil.flink.sink.internal;

import java.util.List;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.MultisetType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/**
 * A binary row does not know its types, so reading it by the wrong ones gives wrong values and no
 * error: a TIMESTAMP(3), for one, is laid out unlike the table's TIMESTAMP(6).
 */
final class RowLayouts {
  private RowLayouts() {}

  /** Returns whether values of the one type may be read as the other. */
  static boolean readAlike(LogicalType actual, LogicalType assumed) {
    if (actual.is(LogicalTypeRoot.NULL)) {
      return true;
    }
    List<LogicalType> actualChildren = children(actual);
    List<LogicalType> assumedChildren = children(assumed);
    if (!layout(actual).equals(layout(assumed))
        || actualChildren.size() != assumedChildren.size()) {
      return false;
    }
    for (int i = 0; i < actualChildren.size(); i++) {
      if (!readAlike(actualChildren.get(i), assumedChildren.get(i))) {
        return false;
      }
    }
    return true;
  }

  private static List<LogicalType> children(LogicalType type) {
    return type instanceof MultisetType multiset
        ? new MapType(multiset.getElementType(), new IntType()).getChildren()
        : type.getChildren();
  }

  private static Object layout(LogicalType type) {
    return switch (type.getTypeRoot()) {
      case CHAR -> LogicalTypeRoot.VARCHAR;
      case BINARY -> LogicalTypeRoot.VARBINARY;
      case MULTISET -> LogicalTypeRoot.MAP;
      case STRUCTURED_TYPE -> LogicalTypeRoot.ROW;
      case DECIMAL ->
          List.of(
              DecimalData.isCompact(LogicalTypeChecks.getPrecision(type)),
              LogicalTypeChecks.getScale(type));
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          List.of(
              type.getTypeRoot(), TimestampData.isCompact(LogicalTypeChecks.getPrecision(type)));
      default -> type.getTypeRoot();
    };
  }
}
