package dev.frazil.flink.sql.comparison;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One statement of a comparison script, with the notes in the comments before it.
 *
 * @param notes {@code gives} holds a part of the outcome on both sides; {@code differs} names a row
 *     of docs/migrating.md, and then {@code frazil} and {@code incumbent} each hold a part of one
 */
record Step(String script, int line, String sql, Map<String, String> notes) {
  private static final Path SCRIPTS = Path.of("src", "test", "resources", "comparison");
  private static final Pattern NOTE = Pattern.compile("-- (gives|differs|frazil|incumbent): (.*)");

  static List<Step> readAll() throws IOException {
    List<Step> steps = new ArrayList<>();
    try (Stream<Path> scripts = Files.list(SCRIPTS)) {
      for (Path script : scripts.sorted().toList()) {
        steps.addAll(read(script));
      }
    }
    return steps;
  }

  private static List<Step> read(Path script) throws IOException {
    List<Step> steps = new ArrayList<>();
    List<String> lines = Files.readAllLines(script);
    Map<String, String> notes = new HashMap<>();
    StringBuilder sql = new StringBuilder();
    for (int line = 1; line <= lines.size(); line++) {
      String text = lines.get(line - 1);
      Matcher note = NOTE.matcher(text);
      if (note.matches()) {
        notes.put(note.group(1), note.group(2));
      } else if (!text.startsWith("--")) {
        sql.append(text).append('\n');
        if (text.endsWith(";")) {
          String statement = sql.substring(0, sql.lastIndexOf(";")).strip();
          steps.add(new Step(script.getFileName().toString(), line, statement, Map.copyOf(notes)));
          notes.clear();
          sql.setLength(0);
        }
      }
    }
    return steps;
  }

  String id() {
    return script + ":" + line;
  }
}
