package dev.frazil.engine.internal.filter;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.NamedReference;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.types.Types.NestedField;

/** A user's filter in the two forms that make its result independent of how rows lie in files. */
public final class ScanFilters {
  private final Expression filter;
  private final Schema schema;
  private final boolean caseSensitive;

  /** Refuses a filter that does not fit the schema. */
  public ScanFilters(Expression filter, Schema schema, boolean caseSensitive) {
    Binder.bind(schema.asStruct(), filter, caseSensitive);
    this.filter = filter;
    this.schema = schema;
    this.caseSensitive = caseSensitive;
  }

  /**
   * Iceberg's Evaluator orders null and NaN, but its planner skips files as if they had no order.
   */
  public Expression forRows() {
    return PredicateRewrite.apply(
        PredicateRewrite.apply(filter, this::atScaleOfColumn),
        predicate ->
            switch (predicate.op()) {
              case LT, LT_EQ, GT, GT_EQ -> Expressions.and(hasOrder(predicate), predicate);
              default -> predicate;
            });
  }

  /**
   * Leaves out what the planner would misjudge. Writers order the bounds of a uuid unsigned, and
   * the planner compares them signed.
   *
   * @param planningSchemas other schemas in which the planner may look the names up, where a name
   *     may be gone or have passed to another column
   */
  public Expression forFiles(Schema... planningSchemas) {
    return PredicateRewrite.apply(
        forRows(),
        predicate ->
            comparesUuids(predicate)
                    || !Stream.of(planningSchemas).allMatch(other -> meansTheSame(predicate, other))
                ? Expressions.alwaysTrue()
                : predicate);
  }

  private boolean comparesUuids(UnboundPredicate<?> predicate) {
    return typeOf(predicate) == Type.TypeID.UUID
        && predicate.op() != Operation.IS_NULL
        && predicate.op() != Operation.NOT_NULL;
  }

  private boolean meansTheSame(UnboundPredicate<?> predicate, Schema other) {
    String name = predicate.ref().name();
    NestedField own = fieldOf(predicate);
    NestedField found =
        caseSensitive ? other.findField(name) : other.caseInsensitiveFindField(name);
    return found != null
        && found.fieldId() == own.fieldId()
        && found.type().equals(own.type())
        && found.isOptional() == own.isOptional();
  }

  /** Iceberg keeps a decimal literal's scale, and then misses it in sets and in partitions. */
  private Expression atScaleOfColumn(UnboundPredicate<?> predicate) {
    if (!(fieldOf(predicate).type() instanceof DecimalType type)
        || !(predicate.term() instanceof NamedReference<?> column)
        || predicate.literals() == null) {
      return predicate;
    }
    int scale = type.scale();
    List<BigDecimal> values =
        predicate.literals().stream().map(literal -> literal.<BigDecimal>to(type).value()).toList();
    if (values.stream().allMatch(value -> value.scale() == scale)) {
      return predicate;
    }
    List<BigDecimal> storable =
        values.stream()
            .filter(value -> value.stripTrailingZeros().scale() <= scale)
            .map(value -> value.setScale(scale))
            .toList();
    return switch (predicate.op()) {
      case EQ, IN -> Expressions.in(column.name(), storable);
      case NOT_EQ, NOT_IN -> Expressions.notIn(column.name(), storable);
      case LT, GT_EQ ->
          Expressions.predicate(
              predicate.op(), column.name(), values.get(0).setScale(scale, RoundingMode.CEILING));
      case LT_EQ, GT ->
          Expressions.predicate(
              predicate.op(), column.name(), values.get(0).setScale(scale, RoundingMode.FLOOR));
      default -> predicate;
    };
  }

  private Expression hasOrder(UnboundPredicate<?> predicate) {
    String name = predicate.ref().name();
    Type.TypeID type = typeOf(predicate);
    return type == Type.TypeID.FLOAT || type == Type.TypeID.DOUBLE
        ? Expressions.and(Expressions.notNull(name), Expressions.notNaN(name))
        : Expressions.notNull(name);
  }

  private Type.TypeID typeOf(UnboundPredicate<?> predicate) {
    return fieldOf(predicate).type().typeId();
  }

  private NestedField fieldOf(UnboundPredicate<?> predicate) {
    return predicate.ref().bind(schema.asStruct(), caseSensitive).field();
  }
}
