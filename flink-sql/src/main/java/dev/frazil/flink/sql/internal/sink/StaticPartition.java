package dev.frazil.flink.sql.internal.sink;

import dev.frazil.flink.sql.internal.table.PlannedTable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;

/** The {@code PARTITION} clause of {@code INSERT OVERWRITE}, whose values Flink passes as text. */
final class StaticPartition {
  private StaticPartition() {}

  /**
   * Returns the partition to replace, rows or no rows, if the clause names exactly one. A clause
   * that leaves a column open replaces only the partitions that get rows, as elsewhere in Flink.
   */
  static Optional<Expression> filter(PlannedTable target, Map<String, String> values) {
    long keys =
        target.table().spec().fields().stream()
            .filter(field -> !field.transform().isVoid())
            .count();
    if (values.size() < keys) {
      return Optional.empty();
    }
    return values.entrySet().stream()
        .map(value -> equal(target, value.getKey(), value.getValue()))
        .reduce(Expressions::and);
  }

  private static Expression equal(PlannedTable target, String column, String text) {
    Type type = target.table().schema().asStruct().fieldType(column);
    try {
      return Expressions.equal(column, parse(target, type, text));
    } catch (IllegalArgumentException | ArithmeticException | DateTimeParseException e) {
      throw new ValidationException(
          "Cannot overwrite the partition %s = '%s' of table %s, as a value of type %s. Write it in its plain form, or leave out the PARTITION clause."
              .formatted(column, text, target.name(), type),
          e);
    }
  }

  private static Object parse(PlannedTable target, Type type, String text) {
    String value = text.strip();
    return switch (type.typeId()) {
      case STRING -> text;
      case BOOLEAN -> flag(value);
      case INTEGER -> Integer.parseInt(value);
      case LONG -> Long.parseLong(value);
      case DECIMAL ->
          new BigDecimal(value)
              .setScale(((Types.DecimalType) type).scale(), RoundingMode.UNNECESSARY);
      case DATE -> DateTimeUtil.daysFromDate(LocalDate.parse(value));
      case TIMESTAMP -> {
        ZoneId zone =
            ((Types.TimestampType) type).shouldAdjustToUTC() ? sessionZone(target) : ZoneOffset.UTC;
        yield DateTimeUtil.microsFromInstant(
            LocalDateTime.parse(value.replace(' ', 'T')).atZone(zone).toInstant());
      }
      default ->
          throw new IllegalArgumentException("The type is not supported in a PARTITION clause");
    };
  }

  private static boolean flag(String value) {
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException("Expected true or false");
    }
    return Boolean.parseBoolean(value);
  }

  private static ZoneId sessionZone(PlannedTable target) {
    String zone = target.flinkConfig().get(TableConfigOptions.LOCAL_TIME_ZONE);
    return zone.equals(TableConfigOptions.LOCAL_TIME_ZONE.defaultValue())
        ? ZoneId.systemDefault()
        : ZoneId.of(zone);
  }
}
