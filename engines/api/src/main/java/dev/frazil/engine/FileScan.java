package dev.frazil.engine;

import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/** What to read from one file. Frazil implements it, and may add methods. */
public interface FileScan {
  ContentFile<?> file();

  /** Returns where the part to read starts. Parts that tile a file get each of its rows once. */
  long startByte();

  long lengthBytes();

  /** Returns the position in the file before which no row may be selected. */
  long startPosition();

  /**
   * Returns the fields to read, which match the file's by id. One that the file lacks has its
   * initial default, or else null.
   */
  Schema projection();

  /**
   * Returns a bound filter, free of NOT, over projected fields, which are found by id. Rows that
   * cannot match it may be left out. As in Iceberg's Evaluator, null is less than every value.
   */
  Expression filter();

  /**
   * Returns the fields that have one value in all rows, whatever the file holds, by id and in
   * Iceberg's internal representation.
   */
  Map<Integer, @Nullable Object> constants();

  /** Returns the ids for a file that has none. */
  @Nullable NameMapping nameMapping();
}
