package dev.frazil.engine.internal.filter;

import dev.frazil.engine.internal.PartitionValues;
import java.util.Set;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * What is left of a filter once a file's partition is known. Iceberg's ResidualEvaluator will not
 * do for a filter that must be exact: it fails on a prefix test of a null partition, and trusts the
 * truncation of integers, which wraps around at their lower end.
 */
public interface PartitionResidual {
  Expression forPartition(StructLike partition);

  /** Prepares a filter that is bound and free of NOT for the files of one spec. */
  static PartitionResidual of(Expression filter, PartitionSpec spec) {
    Set<Integer> fieldIds = BatchFilter.fieldIds(filter);
    if (spec.fields().stream().noneMatch(field -> fieldIds.contains(field.sourceId()))) {
      return values -> filter;
    }
    if (filter instanceof And and) {
      PartitionResidual left = of(and.left(), spec);
      PartitionResidual right = of(and.right(), spec);
      return values -> Expressions.and(left.forPartition(values), right.forPartition(values));
    }
    if (filter instanceof Or or) {
      PartitionResidual left = of(or.left(), spec);
      PartitionResidual right = of(or.right(), spec);
      return values -> Expressions.or(left.forPartition(values), right.forPartition(values));
    }
    PartitionResidual residual = values -> filter;
    if (filter instanceof BoundPredicate<?> predicate) {
      for (int position = 0; position < spec.fields().size(); position++) {
        PartitionField field = spec.fields().get(position);
        if (field.sourceId() != predicate.ref().fieldId()) {
          continue;
        }
        if (field.transform().isIdentity()) {
          return decided(predicate, position);
        }
        if (isTemporal(predicate.ref().type())) {
          residual = proven(predicate, field, position, residual);
        }
      }
    }
    return residual;
  }

  private static boolean isTemporal(Type type) {
    return switch (type.typeId()) {
      case DATE, TIMESTAMP, TIMESTAMP_NANO -> true;
      default -> false;
    };
  }

  private static PartitionResidual decided(BoundPredicate<?> predicate, int position) {
    ValueMatcher test = new ValueMatcher(predicate);
    Type type = predicate.ref().type();
    return values ->
        test.test(PartitionValues.valueAt(values, position, type))
            ? Expressions.alwaysTrue()
            : Expressions.alwaysFalse();
  }

  /** Drops the predicate for the days, hours and so on in which every row matches it. */
  @SuppressWarnings("unchecked")
  private static PartitionResidual proven(
      BoundPredicate<?> predicate,
      PartitionField field,
      int position,
      PartitionResidual otherwise) {
    Transform<Object, ?> transform = (Transform<Object, ?>) field.transform();
    UnboundPredicate<?> strict =
        transform.projectStrict(field.name(), (BoundPredicate<Object>) predicate);
    if (strict == null) {
      return otherwise;
    }
    Type type = transform.getResultType(predicate.ref().type());
    Types.StructType struct =
        Types.StructType.of(Types.NestedField.optional(field.fieldId(), field.name(), type));
    if (!(Binder.bind(struct, strict, true) instanceof BoundPredicate<?> bound)) {
      return otherwise;
    }
    ValueMatcher test = new ValueMatcher(bound);
    return values ->
        test.test(PartitionValues.valueAt(values, position, type))
            ? Expressions.alwaysTrue()
            : otherwise.forPartition(values);
  }
}
