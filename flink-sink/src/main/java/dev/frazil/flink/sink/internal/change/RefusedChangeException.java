package dev.frazil.flink.sink.internal.change;

import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;
import org.apache.iceberg.Table;

/** A DELETE or an UPDATE that can never land. A restart would read the same snapshot again. */
@ThrowableAnnotation(ThrowableType.NonRecoverableError)
final class RefusedChangeException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  RefusedChangeException(Table table, ChangeRules rules, String reason) {
    super(
        "The %s of table %s has changed nothing, since %s"
            .formatted(rules.statement(), table.name(), reason));
  }

  static RefusedChangeException conflict(Table table, ChangeRules rules, String what) {
    return new RefusedChangeException(
        table,
        rules,
        "it conflicts with another commit: %s. Run the statement again.".formatted(what));
  }
}
