package dev.frazil.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the manual's Java to code that tests run, and its links to pages that exist. */
class ManualTextTest {
  private static final Pattern LINK = Pattern.compile("]\\((?!http)([^)#]*)(?:#([^)]+))?\\)");
  private static final List<String> TESTED_CODE = new ArrayList<>();

  static Stream<Page> pages() throws IOException {
    return Page.all();
  }

  static Stream<Page> pagesWithJava() throws IOException {
    return Page.with("java");
  }

  @BeforeAll
  static void readTestedCode() throws IOException {
    try (Stream<Path> files = Files.walk(Page.ROOT)) {
      for (Path file : files.toList()) {
        String name = Page.ROOT.relativize(file).toString().replace('\\', '/');
        if (name.matches("(.*/src/test|examples/src)/.*\\.java")) {
          TESTED_CODE.add(essence(Files.readString(file)));
        }
      }
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("pagesWithJava")
  void everyJavaBlockIsAnExcerptOfATest(Page page) {
    assertThat(page.parts().stream().filter(part -> part.isCode("java")).map(Page.Part::text))
        .as("blocks of %s that are in no test", page)
        .filteredOn(block -> TESTED_CODE.stream().noneMatch(code -> code.contains(essence(block))))
        .isEmpty();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("pages")
  void everyLinkLeadsSomewhere(Page page) {
    assertThat(LINK.matcher(page.text()).results())
        .filteredOn(link -> !exists(page, link.group(1), link.group(2)))
        .map(link -> link.group())
        .as("broken links of %s", page)
        .isEmpty();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    String readme = new Page(Page.ROOT.resolve("README.md")).text();

    assertThat(Page.all().filter(page -> page.file().getParent().endsWith("docs")))
        .filteredOn(page -> !readme.contains("(docs/" + page + ")"))
        .isEmpty();
  }

  private static boolean exists(Page from, String path, String anchor) {
    Path target = path.isEmpty() ? from.file() : from.file().resolveSibling(path);
    return Files.exists(target)
        && (anchor == null
            || new Page(target)
                .text()
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'))
                .anyMatch(anchor::equalsIgnoreCase));
  }

  /** Drops comments and white space. A test's own REST catalog stands for the manual's. */
  private static String essence(String java) {
    return java.replace('"' + Page.CATALOG_ADDRESS + '"', "rest.uri()")
        .replaceAll("(?m)(^|\\s)// .*", "")
        .replaceAll("\\s+", "");
  }
}
