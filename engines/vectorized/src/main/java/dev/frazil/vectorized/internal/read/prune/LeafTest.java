package dev.frazil.vectorized.internal.read.prune;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.frazil.vectorized.internal.read.decode.LeafFormat;
import dev.frazil.vectorized.internal.read.file.SchemaNode;
import dev.frazil.vectorized.internal.read.file.Spans;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.BoundReference;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** One predicate on one leaf column. */
final class LeafTest implements Condition {
  private final SchemaNode leaf;
  private final LeafFormat format;
  private final BoundPredicate<?> predicate;
  private final boolean passesNull;
  private final boolean passesNan;
  private final List<Object> literals;
  private final Comparator<Object> order;

  /** Takes whether a null passes, and whether the file may hold a NaN that passes. */
  LeafTest(
      SchemaNode leaf,
      LeafFormat format,
      BoundPredicate<?> predicate,
      boolean passesNull,
      boolean passesNan) {
    this.leaf = leaf;
    this.format = format;
    this.predicate = predicate;
    this.passesNull = passesNull;
    this.passesNan = passesNan;
    this.literals = literalsOf(predicate).stream().map(LeafTest::comparable).toList();
    // A shortened bound may end inside a character, so strings are compared as bytes.
    Type type =
        format.type().typeId() == Type.TypeID.STRING ? Types.BinaryType.get() : format.type();
    this.order = Comparators.forType(type.asPrimitiveType());
  }

  private static Collection<?> literalsOf(BoundPredicate<?> predicate) {
    if (predicate.isSetPredicate()) {
      return predicate.asSetPredicate().literalSet();
    }
    return predicate.isLiteralPredicate()
        ? List.of(predicate.asLiteralPredicate().literal().value())
        : List.of();
  }

  private static Object comparable(Object literal) {
    return literal instanceof CharSequence text
        ? ByteBuffer.wrap(text.toString().getBytes(UTF_8))
        : literal;
  }

  SchemaNode leaf() {
    return leaf;
  }

  LeafFormat format() {
    return format;
  }

  BoundPredicate<?> predicate() {
    return predicate;
  }

  /** Returns the predicate's values, with strings as bytes. */
  List<Object> literals() {
    return literals;
  }

  /** Returns whether only the literals pass. */
  boolean isLookup() {
    return isOnColumn() && (predicate.op() == Operation.EQ || predicate.op() == Operation.IN);
  }

  /** Returns whether a list of the values can tell more than their bounds. */
  boolean gainsFromValues() {
    return switch (predicate.op()) {
      case IS_NULL, NOT_NULL, NOT_NAN -> false;
      case EQ, IN, NOT_IN, STARTS_WITH -> true;
      default -> passesNan || !isOnColumn();
    };
  }

  private boolean isOnColumn() {
    return predicate.term() instanceof BoundReference<?>;
  }

  @Override
  public Spans narrow(Spans rows, Function<LeafTest, Spans> mayPass) {
    return rows.intersect(mayPass.apply(this));
  }

  boolean nullMayPass(ValueRange range) {
    return passesNull && range.mayHaveNulls();
  }

  boolean someMayPass(ValueRange range) {
    return nullMayPass(range)
        || (range.mayHaveValues() && (passesNan || valueMayPass(predicate.op(), range)));
  }

  /** Returns false if no index can rule out a part of the range. It only saves requests. */
  boolean someMayFail(ValueRange range) {
    return (range.mayHaveNulls() && !passesNull)
        || (range.mayHaveValues() && valueMayPass(predicate.op().negate(), range));
  }

  /** Leaves null and NaN aside. */
  private boolean valueMayPass(Operation op, ValueRange range) {
    if (!isOnColumn()) {
      return true;
    }
    if (op == Operation.IS_NULL || op == Operation.IS_NAN) {
      return false;
    }
    Object min = range.min();
    Object max = range.max();
    if (min == null || max == null) {
      return true;
    }
    return switch (op) {
      case LT -> compare(min) < 0;
      case LT_EQ -> compare(min) <= 0;
      case GT -> compare(max) > 0;
      case GT_EQ -> compare(max) >= 0;
      case EQ, IN -> hasLiteralBetween(min, max);
      case NOT_EQ -> compare(min) != 0 || compare(max) != 0;
      // Membership goes by equals, for which a decimal of another scale is another value.
      case NOT_IN -> order.compare(min, max) != 0 || !literals.contains(min);
      case STARTS_WITH -> compare(prefix(min)) <= 0 && compare(prefix(max)) >= 0;
      case NOT_STARTS_WITH -> compare(prefix(min)) != 0 || compare(prefix(max)) != 0;
      default -> true;
    };
  }

  private int compare(Object bound) {
    return order.compare(bound, literals.get(0));
  }

  private boolean hasLiteralBetween(Object min, Object max) {
    return literals.stream()
        .anyMatch(value -> order.compare(min, value) <= 0 && order.compare(value, max) <= 0);
  }

  private ByteBuffer prefix(Object bound) {
    ByteBuffer bytes = (ByteBuffer) bound;
    int length = Math.min(bytes.remaining(), ((ByteBuffer) literals.get(0)).remaining());
    return bytes.slice(bytes.position(), length);
  }
}
