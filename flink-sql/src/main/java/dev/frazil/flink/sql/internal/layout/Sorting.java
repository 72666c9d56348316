package dev.frazil.flink.sql.internal.layout;

import dev.frazil.flink.sql.internal.table.DefinitionOptions;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderBuilder;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;

/** A table's sort order as the option {@code sort-order}. */
public final class Sorting {
  public static final String KEY = DefinitionOptions.SORT_ORDER.key();

  private Sorting() {}

  private record Field(LayoutTerm term, SortDirection direction, NullOrder nulls) {}

  public static SortOrder order(String text, Schema schema) {
    SortOrder.Builder order = SortOrder.builderFor(schema);
    addTo(order, text, schema);
    return order.build();
  }

  /** Replaces the order. A blank text leaves the table unsorted. */
  public static void change(Transaction transaction, String text) {
    ReplaceSortOrder order = transaction.replaceSortOrder();
    addTo(order, text, transaction.table().schema());
    order.commit();
  }

  /** Returns the option's value, which is empty for an unsorted table. */
  public static String text(Table table) {
    return table.sortOrder().fields().stream()
        .map(field -> text(field, table.sortOrder().schema()))
        .collect(Collectors.joining(", "));
  }

  private static String text(SortField field, Schema schema) {
    return LayoutTerm.of(field.transform(), field.sourceId()).text(schema)
        + (field.direction() == SortDirection.DESC ? " DESC" : "")
        + (field.nullOrder() == nullsByDefault(field.direction()) ? "" : " " + field.nullOrder());
  }

  private static void addTo(SortOrderBuilder<?> order, String text, Schema schema) {
    for (Field field : parse(text, schema)) {
      if (field.direction() == SortDirection.ASC) {
        order.asc(field.term().toIceberg(schema), field.nulls());
      } else {
        order.desc(field.term().toIceberg(schema), field.nulls());
      }
    }
  }

  private static List<Field> parse(String text, Schema schema) {
    try {
      return LayoutParser.list(text, schema, Sorting::field);
    } catch (IllegalArgumentException e) {
      throw LayoutParser.invalid(KEY, text, e);
    }
  }

  private static Field field(LayoutParser parser) {
    LayoutTerm term = parser.term();
    SortDirection direction =
        !parser.accept("ASC") && parser.accept("DESC") ? SortDirection.DESC : SortDirection.ASC;
    if (!parser.accept("NULLS")) {
      return new Field(term, direction, nullsByDefault(direction));
    }
    if (parser.accept("FIRST")) {
      return new Field(term, direction, NullOrder.NULLS_FIRST);
    }
    if (parser.accept("LAST")) {
      return new Field(term, direction, NullOrder.NULLS_LAST);
    }
    throw parser.expected("FIRST or LAST");
  }

  private static NullOrder nullsByDefault(SortDirection direction) {
    return direction == SortDirection.ASC ? NullOrder.NULLS_FIRST : NullOrder.NULLS_LAST;
  }
}
