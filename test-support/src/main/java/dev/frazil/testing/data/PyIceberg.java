package dev.frazil.testing.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;

/**
 * A reader that shares no code with Frazil, and refuses equality deletes. Tests that use it are
 * tagged {@code services}.
 */
public final class PyIceberg {
  private static final String MARK = "row ";
  private static final String PROGRAM =
      """
      import sys
      from pyiceberg.table import StaticTable
      for index, metadata in enumerate(sys.argv[1:]):
          for row in StaticTable.from_metadata(metadata).scan().to_arrow().to_pylist():
              print("row", index, ",".join("null" if v is None else str(v) for v in row.values()))
      """;

  private PyIceberg() {}

  /** Returns a local table's rows, each as its values with commas between. */
  public static List<String> read(Table table) throws IOException, InterruptedException {
    return readAll(List.of(table)).get(0);
  }

  /** Reads several tables with one start of Python. */
  public static List<List<String>> readAll(List<Table> tables)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(System.getenv().getOrDefault("FRAZIL_PYTHON", "python3"), "-c", PROGRAM));
    List<List<String>> rows = new ArrayList<>();
    for (Table table : tables) {
      command.add(((HasTableOperations) table).operations().refresh().metadataFileLocation());
      rows.add(new ArrayList<>());
    }
    Process python = new ProcessBuilder(command).redirectErrorStream(true).start();
    try {
      String output = new String(python.getInputStream().readAllBytes(), UTF_8);
      if (python.waitFor() != 0) {
        throw new AssertionError("PyIceberg failed: " + output);
      }
      output
          .lines()
          .filter(line -> line.startsWith(MARK))
          .map(line -> line.split(" ", 3))
          .forEach(parts -> rows.get(Integer.parseInt(parts[1])).add(parts[2]));
      return rows;
    } finally {
      python.destroyForcibly();
    }
  }
}
