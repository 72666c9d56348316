package dev.frazil.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Holds the bundle's list of third-party works to what is really in it. */
class BundleLicencesIT {
  private static final String SHADED = "org/apache/iceberg/shaded/";

  @AutoClose final ZipFile jar = new ZipFile(Build.BUNDLE.toFile());
  private final List<String> entries = jar.stream().map(ZipEntry::getName).toList();
  private final List<Work> works =
      read(jar, "META-INF/THIRD-PARTY.txt")
          .lines()
          .map(line -> line.split(" +\\| ", -1))
          .filter(cells -> cells.length == 3)
          .map(cells -> new Work(cells[0], cells[1], cells[2].replace("~", SHADED)))
          .toList();

  BundleLicencesIT() throws IOException {}

  private record Work(String name, String licence, String path) {
    /** What a work has shaded into itself needs a line of its own. */
    boolean holds(String entry) {
      return entry.startsWith(path)
          && !entry.substring(path.length()).matches("(shaded|relocated)/.*");
    }
  }

  @Test
  void everyClassIsFrazilsOrAListedWorks() {
    assertThat(entries)
        .filteredOn(entry -> entry.endsWith(".class") && !entry.startsWith("dev/frazil/"))
        .filteredOn(entry -> works.stream().noneMatch(work -> work.holds(entry)))
        .map(entry -> Path.of(entry).getParent())
        .isEmpty();
  }

  @Test
  void everyListedWorkIsThereWithItsLicence() {
    assertThat(works)
        .isNotEmpty()
        .allSatisfy(
            work -> {
              assertThat(entries.stream().anyMatch(work::holds)).as("files of %s", work).isTrue();
              assertThat(read(jar, "META-INF/" + work.licence())).containsIgnoringCase("copyright");
            });
  }

  @Test
  void theNoticesOfTheWorksAreKept() throws IOException {
    assertThat(
            read(jar, "NOTICE") + read(jar, "META-INF/NOTICE") + read(jar, "META-INF/NOTICE.txt"))
        .contains(
            "Apache Iceberg",
            "Apache Avro",
            "Apache Commons Lang",
            "Apache HttpClient",
            "Jackson",
            "ORC",
            "Apache Parquet");
  }

  private static String read(ZipFile jar, String name) throws IOException {
    assertThat(jar.getEntry(name)).as(name).isNotNull();
    return new String(jar.getInputStream(jar.getEntry(name)).readAllBytes(), UTF_8);
  }
}
