package dev.frazil.flink.sql.internal.procedures;

import dev.frazil.flink.TableLoader;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.internal.tables.TableAccess;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.procedure.ProcedureContext;
import org.apache.flink.types.Row;
import org.apache.flink.util.function.FunctionWithException;
import org.jspecify.annotations.Nullable;

/** A procedure as it was named in a {@code CALL}, which finds the table that it is to work on. */
record Call(String catalog, ObjectPath procedure, Function<ObjectPath, TableLoader> loaders) {
  private static final Set<String> SYSTEM_DATABASES = Set.of("sys", "system");
  private static final String PART = "\\s*(`(?:[^`]|``)++`|[^.`]*[^.`\\s])\\s*";
  private static final Pattern NAME =
      Pattern.compile("(?:(?:" + PART + "\\.)?" + PART + "\\.)?" + PART);

  /** Opens a table for the work, and names the procedure and the table in any failure. */
  Row[] on(
      ProcedureContext context,
      @Nullable String table,
      FunctionWithException<Target, List<Row>, Exception> work) {
    return run(
        table,
        loader -> {
          Options options = options(context);
          TableAccess access = TableAccess.of(loader, options, null);
          try (OpenTable open = access.open()) {
            return work.apply(new Target(context, access.pinnedTo(open.table()), open));
          }
        });
  }

  /** The same for a table that need not exist. */
  Row[] run(@Nullable String table, FunctionWithException<TableLoader, List<Row>, Exception> work) {
    try {
      return work.apply(loaders.apply(path(Arguments.required("table", table))))
          .toArray(Row[]::new);
    } catch (Exception e) {
      throw new ValidationException(
          "Cannot run %s on table %s: %s"
              .formatted(procedure.getObjectName(), table, e.getMessage()),
          e);
    }
  }

  static Options options(ProcedureContext context) {
    return Options.of(Map.of(), context.getExecutionEnvironment().getConfiguration());
  }

  private ObjectPath path(String table) {
    Matcher parts = NAME.matcher(table);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "write its name as database.table, with backticks around a part that holds a dot.");
    }
    if (parts.group(1) != null && !unquote(parts.group(1)).equals(catalog)) {
      throw new IllegalArgumentException(
          "this procedure belongs to catalog %s. Call that of the table's catalog."
              .formatted(catalog));
    }
    if (parts.group(2) != null) {
      return new ObjectPath(unquote(parts.group(2)), unquote(parts.group(3)));
    }
    // To guess a database would be to delete the files of another table than the one meant.
    if (SYSTEM_DATABASES.contains(procedure.getDatabaseName().toLowerCase(Locale.ROOT))) {
      throw new IllegalArgumentException(
          "Flink does not tell a procedure the current database. Write the name as database.table.");
    }
    return new ObjectPath(procedure.getDatabaseName(), unquote(parts.group(3)));
  }

  private static String unquote(String part) {
    return part.startsWith("`") ? part.substring(1, part.length() - 1).replace("``", "`") : part;
  }
}
