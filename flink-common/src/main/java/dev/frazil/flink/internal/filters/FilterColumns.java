package dev.frazil.flink.internal.filters;

import static org.apache.flink.table.types.logical.LogicalTypeFamily.EXACT_NUMERIC;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getPrecision;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getScale;

import java.util.List;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.NestedFieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Finds the column that an operand of a Flink filter stands for. */
record FilterColumns(Schema schema, List<Types.NestedField> input) {
  @Nullable FilterColumn find(ResolvedExpression operand) {
    if (operand instanceof FieldReferenceExpression reference) {
      return declaredAs(typeOf(operand), at(reference.getFieldIndex()));
    }
    if (operand instanceof NestedFieldReferenceExpression reference) {
      return declaredAs(typeOf(operand), at(reference.getFieldIndices()));
    }
    if (operand instanceof CallExpression call
        && call.getFunctionDefinition().equals(BuiltInFunctionDefinitions.CAST)) {
      ResolvedExpression source = call.getResolvedChildren().get(0);
      return keepsValue(typeOf(source), typeOf(call)) ? find(source) : null;
    }
    return null;
  }

  private static @Nullable FilterColumn declaredAs(
      LogicalType type, @Nullable FilterColumn column) {
    return column != null && type.is(LogicalTypeFamily.TIMESTAMP)
        ? column.withDigits(getPrecision(type))
        : column;
  }

  /**
   * Returns null for a metadata column, and for one that a past schema lacks or types otherwise.
   */
  private @Nullable FilterColumn at(int... path) {
    if (path[0] >= input.size()) {
      return null;
    }
    Types.NestedField field = input.get(path[0]);
    for (int depth = 1; depth < path.length; depth++) {
      field = field.type().asStructType().fields().get(path[depth]);
    }
    boolean usable =
        field.type().isPrimitiveType()
            && !(field.type() instanceof Types.UnknownType)
            && field.type().equals(schema.findType(field.fieldId()));
    return usable ? new FilterColumn(schema.findColumnName(field.fieldId()), field.type()) : null;
  }

  private static LogicalType typeOf(ResolvedExpression expression) {
    return expression.getOutputDataType().getLogicalType();
  }

  private static boolean keepsValue(LogicalType from, LogicalType to) {
    if (from.is(EXACT_NUMERIC) && to.is(LogicalTypeRoot.DECIMAL)) {
      return getScale(to) >= getScale(from)
          && getPrecision(to) - getScale(to) >= getPrecision(from) - getScale(from);
    }
    return switch (from.getTypeRoot()) {
      case INTEGER -> to.isAnyOf(LogicalTypeRoot.INTEGER, LogicalTypeRoot.BIGINT);
      case FLOAT -> to.isAnyOf(LogicalTypeRoot.FLOAT, LogicalTypeRoot.DOUBLE);
      case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          to.is(from.getTypeRoot()) && getPrecision(to) >= getPrecision(from);
      default -> from.copy(true).equals(to.copy(true));
    };
  }
}
