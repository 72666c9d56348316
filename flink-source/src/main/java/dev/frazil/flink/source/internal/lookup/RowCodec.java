package dev.frazil.flink.source.internal.lookup;

import dev.frazil.flink.internal.filters.DynamicFilters;
import java.math.BigDecimal;
import java.util.List;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Rows and keys in Flink's binary form, in which its own joins compare keys too. */
final class RowCodec {
  private final LookupSpec spec;
  private final LogicalType[] keyTypes;
  private final RowData.FieldGetter[] keyInRow;
  private final RowDataSerializer keySerializer;
  private final RowDataSerializer rowSerializer;

  RowCodec(LookupSpec spec) {
    List<LookupSpec.KeyColumn> keys = spec.keys();
    this.spec = spec;
    this.keyTypes = new LogicalType[keys.size()];
    this.keyInRow = new RowData.FieldGetter[keys.size()];
    for (int i = 0; i < keyTypes.length; i++) {
      keyTypes[i] = spec.outputType().getTypeAt(keys.get(i).position());
      keyInRow[i] = RowData.createFieldGetter(keyTypes[i], keys.get(i).position());
    }
    this.keySerializer = new RowDataSerializer(keyTypes);
    this.rowSerializer = new RowDataSerializer(spec.outputType());
  }

  /** Returns a probe's key in the columns' types, or null if no row can equal it. */
  @Nullable RowData normalize(GenericRowData probe) {
    GenericRowData key = new GenericRowData(keyTypes.length);
    for (int i = 0; i < keyTypes.length; i++) {
      Object value = probe.getField(i);
      // Flink casts the sides of a join to one type, but lets decimals differ.
      if (value instanceof DecimalData decimal && keyTypes[i] instanceof DecimalType type) {
        BigDecimal exact = decimal.toBigDecimal();
        value =
            exact.stripTrailingZeros().scale() > type.getScale()
                ? null
                : DecimalData.fromBigDecimal(exact, type.getPrecision(), type.getScale());
      }
      if (value == null) {
        return null;
      }
      key.setField(i, value);
    }
    return key;
  }

  /** Returns the key of an output row, or null if it holds a NULL, which equals nothing. */
  byte @Nullable [] keyOf(RowData row) {
    GenericRowData key = new GenericRowData(keyTypes.length);
    for (int i = 0; i < keyTypes.length; i++) {
      key.setField(i, keyInRow[i].getFieldOrNull(row));
      if (key.isNullAt(i)) {
        return null;
      }
    }
    return encodeKey(key);
  }

  /** Returns an expression that holds for every row with the key, and maybe for others. */
  Expression filterFor(RowData key) {
    Expression filter = Expressions.alwaysTrue();
    for (int i = 0; i < keyTypes.length; i++) {
      Integer fieldId = spec.keys().get(i).fieldId();
      if (fieldId != null) {
        filter =
            Expressions.and(
                filter, DynamicFilters.match(spec.rows().schema(), fieldId, key, i, keyTypes[i]));
      }
    }
    return filter;
  }

  byte[] encodeKey(RowData key) {
    return bytes(keySerializer.toBinaryRow(key));
  }

  byte[] encodeRow(RowData row) {
    return bytes(rowSerializer.toBinaryRow(row));
  }

  RowData decodeRow(byte[] bytes) {
    BinaryRowData row = new BinaryRowData(spec.outputType().getFieldCount());
    row.pointTo(MemorySegmentFactory.wrap(bytes), 0, bytes.length);
    return row;
  }

  private static byte[] bytes(BinaryRowData row) {
    return BinarySegmentUtils.copyToBytes(row.getSegments(), row.getOffset(), row.getSizeInBytes());
  }
}
