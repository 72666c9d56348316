package dev.frazil.e2e.child;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * Runs a batch script as {@link RunSql} does, and then one that should fail. Its arguments are the
 * report's file and the two scripts. The report ends with the first cause of the failure.
 */
public final class RunFailingSql {
  private RunFailingSql() {}

  public static void main(String[] args) throws Exception {
    RunSql.main(new String[] {args[0], "batch", args[1]});
    try {
      RunSql.main(new String[] {args[0], "batch", args[2]});
    } catch (Exception e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      Files.write(Path.of(args[0]), List.of(cause.toString()), StandardOpenOption.APPEND);
    }
  }
}
