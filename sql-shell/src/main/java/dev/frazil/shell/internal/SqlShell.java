package dev.frazil.shell.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.flink.table.client.SqlClient;
import org.apache.flink.table.client.SqlClientException;
import org.jspecify.annotations.Nullable;

/** Runs Flink's SQL client in a local Iceberg catalog, and gives it a truthful exit code. */
public final class SqlShell {
  private static final int FAILED = 1;
  private static final int MISUSED = 2;

  private final Path data;
  private final List<String> clientArguments = new ArrayList<>();
  private String setUp = "";
  private @Nullable String script;

  private SqlShell(Path data) {
    this.data = data.toAbsolutePath().normalize();
  }

  /** Takes the data folder, and then the user's arguments. */
  public static void main(String[] arguments) {
    SqlShell shell = new SqlShell(Path.of(arguments[0]));
    try {
      shell.parse(List.of(arguments).subList(1, arguments.length).iterator());
      System.exit(shell.run() ? 0 : FAILED);
    } catch (IllegalArgumentException e) {
      System.err.println("bin/sql: " + e.getMessage());
      System.exit(MISUSED);
    } catch (IOException | SqlClientException e) {
      System.err.println("bin/sql: " + e + (e.getCause() == null ? "" : ", from " + e.getCause()));
      System.exit(FAILED);
    }
  }

  private void parse(Iterator<String> arguments) {
    while (arguments.hasNext()) {
      String option = arguments.next();
      if (option.equals("-f") || option.equals("--file")) {
        if (script != null) {
          throw new IllegalArgumentException("Give only one script with -f.");
        }
        script = Scripts.read(valueOf(option, arguments));
      } else if (option.equals("-i") || option.equals("--init")) {
        setUp += Scripts.read(valueOf(option, arguments));
      } else if (option.startsWith("-D")) {
        clientArguments.add(option.equals("-D") ? option + valueOf(option, arguments) : option);
      } else {
        throw new IllegalArgumentException(
            "Unknown argument '" + option + "'. See bin/sql --help.");
      }
    }
  }

  private static String valueOf(String option, Iterator<String> arguments) {
    if (!arguments.hasNext()) {
      throw new IllegalArgumentException(option + " needs a value. See bin/sql --help.");
    }
    return arguments.next();
  }

  private boolean run() throws IOException {
    Files.createDirectories(data);
    ClientLog log = ClientLog.start(data.resolve("sql.log"));
    clientArguments.addAll(List.of("--history", data.resolve("history").toString()));
    clientArguments.addAll(List.of("--init", Scripts.save(Scripts.localCatalog(data) + setUp)));
    if (script != null) {
      // The client drops an unfinished last statement, but reports one that runs into another.
      clientArguments.addAll(List.of("--file", Scripts.save(script + "QUIT;")));
    }
    SqlClient.main(clientArguments.toArray(String[]::new));
    // Console.isTerminal, which is exact on later JDKs, does not exist in JDK 17.
    @SuppressWarnings("SystemConsoleNull")
    boolean isInteractive = script == null && System.console() != null;
    if (log.sawFailure() && !isInteractive) {
      System.err.println(
          "bin/sql: A statement failed. The details are in " + data.resolve("sql.log"));
      return false;
    }
    return true;
  }
}
