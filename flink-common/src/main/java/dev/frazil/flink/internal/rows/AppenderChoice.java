package dev.frazil.flink.internal.rows;

import dev.frazil.engine.batch.BytesVector;
import dev.frazil.engine.batch.RepeatedVector;
import dev.frazil.engine.batch.StructVector;
import dev.frazil.engine.batch.Vector;
import dev.frazil.flink.internal.rows.ValueAppender.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.MultisetType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Pairs Flink's types with Iceberg's, and refuses a pair that would lose something. */
final class AppenderChoice {
  private static final int MICRO_DIGITS = 6;

  private final boolean ignoresExtraFields;
  private final List<BytesVector> byteVectors = new ArrayList<>();

  AppenderChoice(boolean ignoresExtraFields) {
    this.ignoresExtraFields = ignoresExtraFields;
  }

  /** Returns the vectors of bytes, at any depth, that the chosen appenders fill. */
  BytesVector[] byteVectors() {
    return byteVectors.toArray(BytesVector[]::new);
  }

  FieldsAppender fields(
      String path, RowType input, Types.StructType struct, IntFunction<Vector> vectors) {
    String prefix = path.isEmpty() ? "" : path + ".";
    for (String name : input.getFieldNames()) {
      if (!ignoresExtraFields && struct.field(name) == null) {
        throw new IllegalArgumentException(
            "The input has a column %s%s that the table lacks. The table has %s"
                .formatted(
                    prefix, name, struct.fields().stream().map(f -> prefix + f.name()).toList()));
      }
    }
    List<Integer> positions = new ArrayList<>();
    List<ValueAppender> appenders = new ArrayList<>();
    List<FieldsAppender.Absent> absent = new ArrayList<>();
    for (int i = 0; i < struct.fields().size(); i++) {
      Types.NestedField field = struct.fields().get(i);
      int position = input.getFieldIndex(field.name());
      if (position >= 0) {
        positions.add(position);
        appenders.add(choose(prefix, input.getTypeAt(position), field, vectors.apply(i)));
      } else if (field.isOptional() || field.writeDefault() != null) {
        absent.add(new FieldsAppender.Absent(field, vectors.apply(i)));
      } else {
        throw new IllegalArgumentException(
            "The input lacks column %s%s, which is required and has no default"
                .formatted(prefix, field.name()));
      }
    }
    return new FieldsAppender(path, input.getFieldCount(), positions, appenders, absent);
  }

  private ValueAppender choose(
      String prefix, LogicalType input, Types.NestedField field, Vector vector) {
    Target target = new Target(prefix + field.name(), field.type(), field.isRequired(), vector);
    ValueAppender appender =
        input.is(LogicalTypeRoot.NULL) ? new NumberAppenders.Nulls(target) : match(input, target);
    if (appender == null) {
      throw new IllegalArgumentException(
          "Column %s is %s in the input, which the table's type %s cannot hold. Cast it"
              .formatted(target.path(), input.asSummaryString(), field.type()));
    }
    if (vector instanceof BytesVector bytes) {
      byteVectors.add(bytes);
    }
    return appender;
  }

  private @Nullable ValueAppender match(LogicalType input, Target target) {
    LogicalTypeRoot root = input.getTypeRoot();
    return switch (target.type().typeId()) {
      case BOOLEAN -> root == LogicalTypeRoot.BOOLEAN ? new NumberAppenders.Booleans(target) : null;
      case INTEGER -> isInt(input) ? new NumberAppenders.Ints(target, root) : null;
      case DATE -> root == LogicalTypeRoot.DATE ? new NumberAppenders.Ints(target, root) : null;
      case LONG ->
          isInt(input) || root == LogicalTypeRoot.BIGINT
              ? new NumberAppenders.Longs(target, root)
              : null;
      case FLOAT -> root == LogicalTypeRoot.FLOAT ? new NumberAppenders.Floats(target) : null;
      case DOUBLE ->
          input.is(LogicalTypeFamily.APPROXIMATE_NUMERIC)
              ? new NumberAppenders.Doubles(target, root)
              : null;
      case DECIMAL -> input instanceof DecimalType decimal ? decimals(decimal, target) : null;
      case TIME -> input.is(LogicalTypeFamily.TIME) ? new NumberAppenders.Times(target) : null;
      case TIMESTAMP, TIMESTAMP_NANO -> timestamps(input, target);
      case STRING ->
          input.is(LogicalTypeFamily.CHARACTER_STRING) ? new BytesAppenders.Strings(target) : null;
      case BINARY, FIXED, UUID ->
          input.is(LogicalTypeFamily.BINARY_STRING) ? new BytesAppenders.Binaries(target) : null;
      case VARIANT -> root == LogicalTypeRoot.VARIANT ? variants(target) : null;
      case STRUCT -> input instanceof RowType row ? structs(row, target) : null;
      case LIST -> input instanceof ArrayType array ? lists(array, target) : null;
      case MAP -> maps(input, target);
      default -> null;
    };
  }

  private static boolean isInt(LogicalType input) {
    return input.isAnyOf(
        LogicalTypeRoot.TINYINT, LogicalTypeRoot.SMALLINT, LogicalTypeRoot.INTEGER);
  }

  private static @Nullable ValueAppender decimals(DecimalType input, Target target) {
    Types.DecimalType stored = (Types.DecimalType) target.type();
    if (input.getScale() != stored.scale() || input.getPrecision() > stored.precision()) {
      return null;
    }
    return target.vector() instanceof BytesVector
        ? new DecimalAppenders.Wide(target, input)
        : new DecimalAppenders.Narrow(target, input);
  }

  private static @Nullable ValueAppender timestamps(LogicalType input, Target target) {
    boolean nanos = target.type() instanceof Types.TimestampNanoType;
    boolean zoned =
        nanos
            ? ((Types.TimestampNanoType) target.type()).shouldAdjustToUTC()
            : ((Types.TimestampType) target.type()).shouldAdjustToUTC();
    if (!input.is(
        zoned
            ? LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE
            : LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE)) {
      return null;
    }
    int precision = LogicalTypeChecks.getPrecision(input);
    return nanos || precision <= MICRO_DIGITS
        ? new NumberAppenders.Timestamps(target, precision, nanos)
        : null;
  }

  private ValueAppender variants(Target target) {
    StructVector vector = (StructVector) target.vector();
    byteVectors.add((BytesVector) vector.child(StructVector.VARIANT_METADATA));
    byteVectors.add((BytesVector) vector.child(StructVector.VARIANT_VALUE));
    return new BytesAppenders.Variants(target);
  }

  private ValueAppender structs(RowType input, Target target) {
    StructVector vector = (StructVector) target.vector();
    return new NestedAppenders.Structs(
        target, fields(target.path(), input, target.type().asStructType(), vector::child));
  }

  private ValueAppender lists(ArrayType input, Target target) {
    return new NestedAppenders.Lists(
        target, entries(input.getElementType(), target, RepeatedVector.ELEMENTS));
  }

  private @Nullable ValueAppender maps(LogicalType input, Target target) {
    if (input instanceof MultisetType multiset) {
      return maps(new MapType(multiset.getElementType(), new IntType(false)), target);
    }
    return input instanceof MapType map
        ? new NestedAppenders.Maps(
            target,
            entries(map.getKeyType(), target, RepeatedVector.KEYS),
            entries(map.getValueType(), target, RepeatedVector.VALUES))
        : null;
  }

  private ValueAppender entries(LogicalType input, Target parent, int child) {
    return choose(
        parent.path() + ".",
        input,
        parent.type().asNestedType().fields().get(child),
        ((RepeatedVector) parent.vector()).child(child));
  }
}
