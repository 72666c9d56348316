package dev.frazil.engine.internal.scan;

import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The rule for a projected field that a file does not hold. */
public final class AbsentFields {
  private AbsentFields() {}

  /** Returns the field's value in every row of the file, in Iceberg's internal representation. */
  public static @Nullable Object valueOf(Types.NestedField field, String location) {
    if (field.initialDefault() == null && field.isRequired()) {
      throw new IllegalArgumentException(
          "Cannot read %s: it lacks the required column %s (field id %d), which has no default"
              .formatted(location, field.name(), field.fieldId()));
    }
    return field.initialDefault();
  }
}
