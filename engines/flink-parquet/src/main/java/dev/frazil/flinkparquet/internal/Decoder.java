package dev.frazil.flinkparquet.internal;

import java.io.IOException;
import org.apache.flink.formats.parquet.vector.reader.BooleanColumnReader;
import org.apache.flink.formats.parquet.vector.reader.BytesColumnReader;
import org.apache.flink.formats.parquet.vector.reader.ColumnReader;
import org.apache.flink.formats.parquet.vector.reader.DoubleColumnReader;
import org.apache.flink.formats.parquet.vector.reader.FixedLenBytesColumnReader;
import org.apache.flink.formats.parquet.vector.reader.FloatColumnReader;
import org.apache.flink.formats.parquet.vector.reader.IntColumnReader;
import org.apache.flink.formats.parquet.vector.reader.LongColumnReader;
import org.apache.flink.table.data.columnar.vector.ColumnVector;
import org.apache.flink.table.data.columnar.vector.heap.HeapBooleanVector;
import org.apache.flink.table.data.columnar.vector.heap.HeapBytesVector;
import org.apache.flink.table.data.columnar.vector.heap.HeapDoubleVector;
import org.apache.flink.table.data.columnar.vector.heap.HeapFloatVector;
import org.apache.flink.table.data.columnar.vector.heap.HeapIntVector;
import org.apache.flink.table.data.columnar.vector.heap.HeapLongVector;
import org.apache.flink.table.data.columnar.vector.writable.WritableColumnVector;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Flink's reader for one column chunk, chosen by the physical type alone, and its vector. */
record Decoder<V extends WritableColumnVector>(ColumnReader<V> reader, V vector) {
  /** Flink reads fixed lengths only as decimals, and leaves the bytes of wide ones as they are. */
  private static final int WIDE_DECIMAL_DIGITS = 38;

  private static final int INT96_BYTES = 12;

  static Decoder<?> of(ColumnDescriptor column, PageReader pages, int rows) throws IOException {
    return switch (column.getPrimitiveType().getPrimitiveTypeName()) {
      case BOOLEAN ->
          new Decoder<>(new BooleanColumnReader(column, pages), new HeapBooleanVector(rows));
      case INT32 -> new Decoder<>(new IntColumnReader(column, pages), new HeapIntVector(rows));
      case INT64 -> new Decoder<>(new LongColumnReader(column, pages), new HeapLongVector(rows));
      case FLOAT -> new Decoder<>(new FloatColumnReader(column, pages), new HeapFloatVector(rows));
      case DOUBLE ->
          new Decoder<>(new DoubleColumnReader(column, pages), new HeapDoubleVector(rows));
      case BINARY -> new Decoder<>(new BytesColumnReader(column, pages), new HeapBytesVector(rows));
      case FIXED_LEN_BYTE_ARRAY ->
          new Decoder<HeapBytesVector>(
              new FixedLenBytesColumnReader<>(column, pages, WIDE_DECIMAL_DIGITS),
              new HeapBytesVector(rows));
      case INT96 -> of(asFixedBytes(column), pages, rows);
    };
  }

  /** INT96 is encoded as twelve fixed bytes are, so it can share their reader. */
  private static ColumnDescriptor asFixedBytes(ColumnDescriptor column) {
    PrimitiveType int96 = column.getPrimitiveType();
    PrimitiveType fixed =
        new PrimitiveType(
            int96.getRepetition(),
            PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY,
            INT96_BYTES,
            int96.getName());
    return new ColumnDescriptor(column.getPath(), fixed, 0, column.getMaxDefinitionLevel());
  }

  /** Returns the next rows, which last until the next call. */
  ColumnVector next(int rows) throws IOException {
    vector.reset();
    reader.readToVector(rows, vector);
    return vector;
  }
}
