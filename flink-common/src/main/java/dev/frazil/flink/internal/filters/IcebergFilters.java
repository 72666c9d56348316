package dev.frazil.flink.internal.filters;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_FALSE;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NOT_FALSE;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NOT_NULL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NOT_TRUE;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_NULL;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.IS_TRUE;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.LIKE;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.NOT;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.OR;
import static org.apache.iceberg.expressions.Expressions.alwaysTrue;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Turns a Flink filter into an Iceberg expression that holds for every row that the filter keeps.
 * It may hold for more, so Flink must still apply the filter.
 *
 * <p>SQL has three truth values and Iceberg two, so the result never contains a NOT: each part is
 * converted for the outcome, true or false, that the whole needs of it.
 */
public final class IcebergFilters {
  private final FilterColumns columns;

  /**
   * Prepares for the filters of one scan.
   *
   * @param schema the schema that the result will be bound to
   * @param input the field behind each column that the filters refer to by position
   */
  public IcebergFilters(Schema schema, List<Types.NestedField> input) {
    this.columns = new FilterColumns(schema, input);
  }

  /** Returns {@code alwaysTrue} if nothing of the filter can be used. */
  public Expression convert(ResolvedExpression filter) {
    return impliedBy(filter, true);
  }

  /** Returns an expression that holds for every row for which the filter is false or unknown. */
  public Expression convertUnlessTrue(ResolvedExpression filter) {
    // Where the columns that it compares have values, each part that can be used is true or false.
    Set<String> compared = new TreeSet<>();
    Deque<ResolvedExpression> pending = new ArrayDeque<>(List.of(filter));
    while (!pending.isEmpty()) {
      ResolvedExpression next = pending.pop();
      FilterColumn column = columns.find(next);
      if (column != null) {
        compared.add(column.name());
      } else if (next instanceof CallExpression call
          && !List.of(IS_NULL, IS_NOT_NULL).contains(call.getFunctionDefinition())) {
        pending.addAll(call.getResolvedChildren());
      }
    }
    return compared.stream()
        .<Expression>map(Expressions::isNull)
        .reduce(impliedBy(filter, false), Expressions::or);
  }

  /**
   * Returns the same filter with each chain of ANDs or ORs as one call. The planner overflows its
   * stack when it is handed back the chain that it made of a few hundred values.
   */
  public static ResolvedExpression shallow(ResolvedExpression filter) {
    if (filter instanceof CallExpression call
        && (call.getFunctionDefinition().equals(AND) || call.getFunctionDefinition().equals(OR))) {
      return call.replaceArgs(
          chain(call).stream().map(IcebergFilters::shallow).toList(), call.getOutputDataType());
    }
    return filter;
  }

  private Expression impliedBy(ResolvedExpression filter, boolean outcome) {
    if (!(filter instanceof CallExpression call)) {
      FilterColumn flag = columns.find(filter);
      return flag == null ? alwaysTrue() : Comparison.EQUAL.of(flag, outcome);
    }
    FunctionDefinition function = call.getFunctionDefinition();
    List<ResolvedExpression> operands = call.getResolvedChildren();
    if (function.equals(AND) || function.equals(OR)) {
      List<Expression> parts = chain(call).stream().map(part -> impliedBy(part, outcome)).toList();
      return function.equals(AND) == outcome ? Junctions.all(parts) : Junctions.any(parts);
    }
    if (function.equals(NOT)) {
      return impliedBy(operands.get(0), !outcome);
    }
    if (function.equals(outcome ? IS_TRUE : IS_NOT_TRUE)) {
      return impliedBy(operands.get(0), true);
    }
    if (function.equals(outcome ? IS_FALSE : IS_NOT_FALSE)) {
      return impliedBy(operands.get(0), false);
    }
    if (function.equals(IS_NULL) || function.equals(IS_NOT_NULL)) {
      return nullTest(operands.get(0), function.equals(IS_NULL) == outcome);
    }
    if (operands.size() != 2) {
      return alwaysTrue();
    }
    if (function.equals(LIKE)) {
      return like(operands.get(0), operands.get(1), outcome);
    }
    Comparison comparison = Comparison.forFunction(function);
    if (comparison == null) {
      return alwaysTrue();
    }
    return operands.get(0) instanceof ValueLiteralExpression
        ? compare(operands.get(1), comparison.mirrored(), operands.get(0), outcome)
        : compare(operands.get(0), comparison, operands.get(1), outcome);
  }

  /** An IN list arrives as a chain of ORs as deep as it is long, so this does not recurse. */
  private static List<ResolvedExpression> chain(CallExpression junction) {
    List<ResolvedExpression> parts = new ArrayList<>();
    Deque<ResolvedExpression> pending = new ArrayDeque<>(List.of(junction));
    while (!pending.isEmpty()) {
      ResolvedExpression next = pending.pop();
      if (next instanceof CallExpression call
          && call.getFunctionDefinition().equals(junction.getFunctionDefinition())) {
        List<ResolvedExpression> operands = call.getResolvedChildren();
        for (int i = operands.size() - 1; i >= 0; i--) {
          pending.push(operands.get(i));
        }
      } else {
        parts.add(next);
      }
    }
    return parts;
  }

  private Expression nullTest(ResolvedExpression operand, boolean isNull) {
    FilterColumn column = columns.find(operand);
    if (column == null) {
      return alwaysTrue();
    }
    return isNull ? Expressions.isNull(column.name()) : Expressions.notNull(column.name());
  }

  private Expression compare(
      ResolvedExpression left, Comparison comparison, ResolvedExpression right, boolean outcome) {
    FilterColumn column = columns.find(left);
    Object value = valueOf(right);
    if (column == null || value == null) {
      return alwaysTrue();
    }
    return outcome ? comparison.of(column, value) : comparison.failureOf(column, value);
  }

  private Expression like(ResolvedExpression text, ResolvedExpression operand, boolean outcome) {
    FilterColumn column = columns.find(text);
    if (column == null
        || !column.type().equals(Types.StringType.get())
        || !(valueOf(operand) instanceof String pattern)
        || pattern.contains("_")
        || pattern.contains("\\")) {
      return alwaysTrue();
    }
    int wildcard = pattern.indexOf('%');
    String prefix = wildcard < 0 ? pattern : pattern.substring(0, wildcard);
    if (prefix.isEmpty() || !Comparison.sortsAlikeInAllEncodings(prefix)) {
      return alwaysTrue();
    }
    if (outcome) {
      return Expressions.startsWith(column.name(), prefix);
    }
    return wildcard == pattern.length() - 1
        ? Expressions.notStartsWith(column.name(), prefix)
        : alwaysTrue();
  }

  private static @Nullable Object valueOf(ResolvedExpression operand) {
    return operand instanceof ValueLiteralExpression literal
        ? literal.getValueAs(Object.class).orElse(null)
        : null;
  }
}
