package dev.frazil.e2e;

import dev.frazil.e2e.cluster.Program;
import dev.frazil.testing.s3.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A reader that shares no code with Frazil. */
final class PyIceberg {
  private PyIceberg() {}

  /** Returns the rows of each table, with commas between values. */
  static Map<String, List<String>> read(Path folder, S3Lake lake, List<String> tables)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getenv().getOrDefault("FRAZIL_PYTHON", "python3"),
                Build.ROOT.resolve("e2e-tests/src/test/python/print_rows.py").toString(),
                "uri=" + lake.rest().uri(),
                "s3.endpoint=" + S3Server.shared().endpoint(),
                "s3.region=us-east-1",
                "s3.access-key-id=" + S3Server.ACCESS_KEY,
                "s3.secret-access-key=" + S3Server.SECRET_KEY));
    command.addAll(tables);
    return Program.start(folder, Map.of(), command)
        .finish()
        .lines()
        .map(line -> line.split(" ", 2))
        .collect(
            Collectors.groupingBy(
                parts -> parts[0],
                Collectors.mapping(parts -> parts[parts.length - 1], Collectors.toList())));
  }
}
