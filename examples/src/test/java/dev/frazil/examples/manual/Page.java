package dev.frazil.examples.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of the manual. CONTRIBUTING.md says how its examples are written. */
record Page(Path file) {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  static final String CATALOG_ADDRESS = "http://127.0.0.1:8181";

  private static final Pattern PART =
      Pattern.compile("(?ms)^ *<!--\\s*(\\w+):?\\s*(.*?)\\s*-->|^ *```(\\w*)\\n(.*?)^ *```");

  /** A fenced block with its language, or an HTML comment with its first word. */
  record Part(boolean fenced, String kind, String text) {
    boolean isCode(String language) {
      return fenced && kind.equals(language);
    }
  }

  /** Returns every page, or the one that {@code -Dpage} names. */
  static Stream<Page> all() throws IOException {
    String only = System.getProperty("page");
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
          .filter(file -> file.toString().endsWith(".md"))
          .filter(file -> only == null || file.endsWith(only))
          .map(Page::new)
          .toList()
          .stream();
    }
  }

  static Stream<Page> with(String language) throws IOException {
    return all().filter(page -> page.parts().stream().anyMatch(part -> part.isCode(language)));
  }

  String text() {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Part> parts() {
    return PART.matcher(text()).results().map(Page::part).toList();
  }

  private static Part part(MatchResult match) {
    return Objects.isNull(match.group(1))
        ? new Part(true, match.group(3), match.group(4))
        : new Part(false, match.group(1), match.group(2));
  }

  @Override
  public String toString() {
    return file.getFileName().toString();
  }
}
