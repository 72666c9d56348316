package dev.frazil.flink.sink.internal.change;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.IsolationLevel;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;

/**
 * What a table's properties ask of a DELETE or an UPDATE.
 *
 * @param serializable whether it conflicts with new rows that it might have matched
 * @param copyOnWrite whether it rewrites data files instead of adding delete files
 */
public record ChangeRules(Statement statement, boolean serializable, boolean copyOnWrite)
    implements Serializable {
  /** The statements that change rows. */
  public enum Statement {
    DELETE,
    UPDATE;

    String property(String name) {
      return "write." + name().toLowerCase(Locale.ROOT) + "." + name;
    }
  }

  private static final String ISOLATION_LEVEL = "isolation-level";
  private static final String MODE = "mode";

  /** Format 1 has no delete files, so it copies whatever the mode says. */
  public static ChangeRules of(Statement statement, Table table) {
    return new ChangeRules(
        statement,
        choice(table, statement.property(ISOLATION_LEVEL), IsolationLevel.SERIALIZABLE)
            == IsolationLevel.SERIALIZABLE,
        choice(table, statement.property(MODE), RowLevelOperationMode.MERGE_ON_READ)
                == RowLevelOperationMode.COPY_ON_WRITE
            || TableUtil.formatVersion(table) == 1);
  }

  private static <E extends Enum<E>> E choice(Table table, String property, E otherwise) {
    String text = table.properties().get(property);
    if (text == null) {
      return otherwise;
    }
    List<E> choices = List.of(otherwise.getDeclaringClass().getEnumConstants());
    for (E choice : choices) {
      if (spelling(choice).equalsIgnoreCase(text.strip())) {
        return choice;
      }
    }
    throw new IllegalArgumentException(
        "Property %s of table %s cannot be '%s'. Set it to one of %s."
            .formatted(
                property,
                table.name(),
                text,
                choices.stream().map(ChangeRules::spelling).toList()));
  }

  private static String spelling(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String isolationProperty() {
    return statement.property(ISOLATION_LEVEL);
  }
}
