package dev.frazil.iceberg.internal.read;

import dev.frazil.engine.FileScan;
import java.util.EnumSet;
import java.util.Set;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.BoundReference;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The part of a filter by which Iceberg's Parquet reader may skip row groups. Its own pruning loses
 * rows over NaN, UUIDs, timestamps stored in another unit, nulls under an upper limit, and columns
 * that a file lacks but that are not null, so all of that is left out.
 */
final class PruningFilter {
  private static final Set<TypeID> SAFE_TYPES =
      EnumSet.of(TypeID.INTEGER, TypeID.LONG, TypeID.DATE, TypeID.STRING);

  private PruningFilter() {}

  static Expression of(FileScan scan, Schema projection) {
    return scan.file().format() == FileFormat.PARQUET && scan.nameMapping() == null
        ? weaken(scan.filter(), scan, projection)
        : Expressions.alwaysTrue();
  }

  private static Expression weaken(Expression filter, FileScan scan, Schema projection) {
    if (filter instanceof And and) {
      return Expressions.and(
          weaken(and.left(), scan, projection), weaken(and.right(), scan, projection));
    } else if (filter instanceof Or or) {
      return Expressions.or(
          weaken(or.left(), scan, projection), weaken(or.right(), scan, projection));
    } else if (filter instanceof BoundPredicate<?> predicate
        && predicate.term() instanceof BoundReference<?> reference) {
      NestedField field = projection.asStruct().field(reference.fieldId());
      if (field != null
          && SAFE_TYPES.contains(field.type().typeId())
          && field.initialDefault() == null
          && !scan.constants().containsKey(field.fieldId())) {
        return unbind(predicate, field.name());
      }
    }
    return Expressions.alwaysTrue();
  }

  private static Expression unbind(BoundPredicate<?> predicate, String name) {
    return switch (predicate.op()) {
      case IS_NULL, NOT_NULL -> Expressions.predicate(predicate.op(), name);
      case IN -> Expressions.in(name, predicate.asSetPredicate().literalSet());
      case EQ, GT, GT_EQ -> comparison(predicate, name);
      case LT, LT_EQ -> Expressions.or(comparison(predicate, name), Expressions.isNull(name));
      default -> Expressions.alwaysTrue();
    };
  }

  private static Expression comparison(BoundPredicate<?> predicate, String name) {
    return Expressions.predicate(predicate.op(), name, predicate.asLiteralPredicate().literal());
  }
}
