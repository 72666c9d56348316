package dev.frazil.benchmarks.driver.data;

import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** TPC-H's lineitem, at the scale factor that gives about this many rows. */
public record Lineitem(long rows, int files) implements Dataset {
  public static final long ROWS_AT_SCALE_ONE = 6_000_000;

  /** The filter of TPC-H's query 6, which keeps about 2% of the rows. */
  public static final String Q6 =
      "l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'"
          + " AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24";

  private static final Type LONG = Types.LongType.get();
  private static final Type DECIMAL = Types.DecimalType.of(15, 2);
  private static final Type STRING = Types.StringType.get();
  private static final Type DATE = Types.DateType.get();
  public static final Schema SCHEMA =
      new Schema(
          NestedField.optional(1, "l_orderkey", LONG),
          NestedField.optional(2, "l_partkey", LONG),
          NestedField.optional(3, "l_suppkey", LONG),
          NestedField.optional(4, "l_linenumber", Types.IntegerType.get()),
          NestedField.optional(5, "l_quantity", DECIMAL),
          NestedField.optional(6, "l_extendedprice", DECIMAL),
          NestedField.optional(7, "l_discount", DECIMAL),
          NestedField.optional(8, "l_tax", DECIMAL),
          NestedField.optional(9, "l_returnflag", STRING),
          NestedField.optional(10, "l_linestatus", STRING),
          NestedField.optional(11, "l_shipdate", DATE),
          NestedField.optional(12, "l_commitdate", DATE),
          NestedField.optional(13, "l_receiptdate", DATE),
          NestedField.optional(14, "l_shipinstruct", STRING),
          NestedField.optional(15, "l_shipmode", STRING),
          NestedField.optional(16, "l_comment", STRING));
  private static final GenericRecord BLANK = GenericRecord.create(SCHEMA);

  @Override
  public String name() {
    return "lineitem_" + rows + "_in_" + files;
  }

  @Override
  public Schema schema() {
    return SCHEMA;
  }

  @Override
  public Stream<Record> records(int file) {
    LineItemGenerator items =
        new LineItemGenerator((double) rows / ROWS_AT_SCALE_ONE, file + 1, files);
    return StreamSupport.stream(items.spliterator(), false).map(Lineitem::toRecord);
  }

  public static boolean matchesQ6(Record row) {
    double discount = ((BigDecimal) row.getField("l_discount")).doubleValue();
    return ((LocalDate) row.getField("l_shipdate")).getYear() == 1994
        && discount >= 0.05
        && discount <= 0.07
        && ((BigDecimal) row.getField("l_quantity")).intValue() < 24;
  }

  private static Record toRecord(LineItem item) {
    Object[] values = {
      item.getOrderKey(),
      item.getPartKey(),
      item.getSupplierKey(),
      item.getLineNumber(),
      BigDecimal.valueOf(item.getQuantity() * 100, 2),
      BigDecimal.valueOf(item.getExtendedPriceInCents(), 2),
      BigDecimal.valueOf(item.getDiscountPercent(), 2),
      BigDecimal.valueOf(item.getTaxPercent(), 2),
      item.getReturnFlag(),
      item.getStatus(),
      LocalDate.ofEpochDay(item.getShipDate()),
      LocalDate.ofEpochDay(item.getCommitDate()),
      LocalDate.ofEpochDay(item.getReceiptDate()),
      item.getShipInstructions(),
      item.getShipMode(),
      item.getComment()
    };
    Record record = BLANK.copy();
    for (int i = 0; i < values.length; i++) {
      record.set(i, values[i]);
    }
    return record;
  }
}
