package dev.frazil.shell.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The SQL files that the client is started with. */
final class Scripts {
  private static final Pattern TOKEN =
      Pattern.compile(
          "'[^']*'|`[^`]*`|/\\*\\+.*?\\*/|(?<comment>--[^\\n]*|/\\*.*?\\*/)|(?<unclosed>['`]|/\\*)|\\S",
          Pattern.DOTALL);

  private Scripts() {}

  static String localCatalog(Path data) {
    // The driver reads a plain path up to its first question mark, but decodes a URI.
    String database = "jdbc:sqlite:" + data.resolve("catalog.db").toUri() + "?busy_timeout=30000";
    return """
        CREATE CATALOG frazil WITH ('type'='iceberg', 'catalog-type'='jdbc', 'uri'=%s, 'warehouse'=%s);
        USE CATALOG frazil;
        CREATE DATABASE IF NOT EXISTS `default`;
        """
        .formatted(literal(database), literal(data.resolve("warehouse").toString()));
  }

  /** Returns a user's file up to the semicolon of its last statement, which it may lack. */
  static String read(String file) {
    String text;
    try {
      // Any kind of line end closes a comment, and editors on Windows add a byte order mark.
      text = String.join("\n", Files.readAllLines(Path.of(file))).replaceFirst("^\\uFEFF", "");
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot read " + file + " as UTF-8 text: " + e, e);
    }
    int end = 0;
    for (Matcher token = TOKEN.matcher(text); token.find(); ) {
      if (token.group("unclosed") != null) {
        // The client would skip the rest of the file in silence.
        throw new IllegalArgumentException(file + " ends inside a quote or a comment.");
      }
      if (token.group("comment") == null) {
        end = token.end();
      }
    }
    String statements = text.substring(0, end);
    return statements + (end == 0 || statements.endsWith(";") ? "\n" : ";\n");
  }

  /** Returns the URI of a copy, since the client cannot open a path with a space in it. */
  static String save(String script) throws IOException {
    Path file = Files.createTempFile("frazil-", ".sql");
    file.toFile().deleteOnExit();
    return Files.writeString(file, script).toUri().toString();
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
