package dev.frazil.flink.sql.comparison;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.ChildJvm;
import dev.frazil.testing.catalog.RestCatalogServer;
import dev.frazil.testing.catalog.SqliteCatalogs;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the scripts under {@code resources/comparison} on Frazil, and on Iceberg's own Flink
 * connector in a JVM of its own. What a script leaves in the database {@code db} must be the same
 * on both sides; the database {@code aside} is for the rest.
 */
class IncumbentComparisonTest {
  private static final Namespace DB = Namespace.of("db");
  private static final Namespace ASIDE = Namespace.of("aside");

  @TempDir static Path ours;
  @TempDir static Path theirs;
  private static List<Step> steps;
  private static Properties frazil;
  private static final Properties INCUMBENT = new Properties();

  @BeforeAll
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  static void runBothSides() throws Exception {
    steps = Step.readAll();
    try (RestCatalogServer ourServer = prepare(ours);
        RestCatalogServer theirServer = prepare(theirs);
        Side side = new Side(ours, ourServer.uri())) {
      side.run(steps);
      new ChildJvm(theirs)
          .classPath(incumbentClassPath())
          .run(Side.class, theirs.toString(), theirServer.uri(), ours.toString());
      side.readBack(theirs);
      frazil = side.outcomes();
    }
    try (Reader file = Files.newBufferedReader(theirs.resolve(Side.OUTCOMES))) {
      INCUMBENT.load(file);
    }
  }

  /** Keeps Flink, Hadoop, the JDBC driver, and of the project only this test and its support. */
  private static List<Path> incumbentClassPath() throws Exception {
    List<Path> path =
        new ArrayList<>(List.of(Path.of(System.getProperty("iceberg.connector.jar"))));
    for (Class<?> type : List.of(Side.class, ChildJvm.class)) {
      path.add(Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI()));
    }
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(Path::of)
        .filter(jar -> jar.getFileName().toString().matches("(?!frazil-|iceberg-).*\\.jar"))
        .forEach(path::add);
    return path;
  }

  /** Makes what the incumbent's SQL cannot. */
  private static RestCatalogServer prepare(Path home) throws IOException {
    Types.NestedField id = optional(1, "id", Types.IntegerType.get());
    Map<String, String> v3 = Map.of("format-version", "3");
    try (JdbcCatalog lake = lake(home)) {
      lake.createNamespace(DB);
      lake.createNamespace(ASIDE);
      Schema uuids = new Schema(id, optional(2, "u", Types.UUIDType.get()));
      lake.createTable(TableIdentifier.of(DB, "uuids"), uuids);
      Schema days = new Schema(id, optional(2, "d", Types.DateType.get()));
      lake.createTable(
          TableIdentifier.of(DB, "by_month"),
          days,
          PartitionSpec.builderFor(days).month("d").build());
      Map.of("unknowns", Types.UnknownType.get(), "shapes", Types.GeometryType.crs84())
          .forEach(
              (name, type) ->
                  lake.buildTable(
                          TableIdentifier.of(ASIDE, name), new Schema(id, optional(2, "x", type)))
                      .withProperties(v3)
                      .create());
      for (String dialect : List.of("flink", "spark")) {
        lake.buildView(TableIdentifier.of(ASIDE, dialect + "_view"))
            .withSchema(new Schema(id))
            .withDefaultNamespace(dialect.equals("flink") ? DB : ASIDE)
            .withQuery(dialect, "SELECT 7 / 2 AS id")
            .create();
      }
    }
    return RestCatalogServer.start(Files.createDirectory(home.resolve("rest")))
        .requireTokens(Duration.ofHours(1));
  }

  private static JdbcCatalog lake(Path home) {
    return SqliteCatalogs.open("lake", home, Map.of("jdbc.schema-version", "V1"));
  }

  @Test
  void everyStatementGivesTheSameOrItsListedDifference() {
    List<String> faults = new ArrayList<>();
    for (Step step : steps) {
      String mine = frazil.getProperty(step.id());
      String other = INCUMBENT.getProperty(step.id());
      if (!asNoted(step, mine, other)) {
        faults.add(
            "%n%s %s%n  Frazil:    %.600s%n  incumbent: %.600s"
                .formatted(step.id(), step.sql(), mine, other));
      }
    }
    assertThat(faults).isEmpty();
  }

  private static boolean asNoted(Step step, String mine, String other) {
    Map<String, String> notes = step.notes();
    if (notes.containsKey("differs")) {
      return fits(mine, notes.get("frazil"))
          && fits(other, notes.get("incumbent"))
          && !mine.equals(other);
    }
    String both = notes.getOrDefault("gives", "");
    return fits(mine, both)
        && fits(other, both)
        && (mine.startsWith(Side.ERROR) || mine.equals(other));
  }

  /** An error fits only a note that starts with the word, and has the rest of it in its text. */
  private static boolean fits(String outcome, String note) {
    boolean isError = note.startsWith("error");
    return outcome.startsWith(Side.ERROR) == isError
        && outcome.contains(isError ? note.replaceFirst("error:? ?", "") : note);
  }

  @Test
  void theDifferencesAreThoseInTheManual() throws IOException {
    List<String> listed =
        Pattern.compile("(?m)^\\| \\*\\*(.+?)\\*\\* \\|")
            .matcher(Files.readString(Path.of("..", "docs", "migrating.md")))
            .results()
            .map(row -> row.group(1))
            .toList();

    assertThat(
            steps.stream()
                .map(step -> step.notes().get("differs"))
                .filter(Objects::nonNull)
                .distinct())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(listed);
  }

  @Test
  void eachReadsWhatTheOtherWrote() {
    Map<String, String> mine = readBack(frazil);
    assertThat(mine).hasSizeGreaterThan(10).isEqualTo(readBack(INCUMBENT));
    assertThat(mine).allSatisfy((table, rows) -> assertThat(rows).as(table).startsWith("+I["));
  }

  private static Map<String, String> readBack(Properties outcomes) {
    Map<String, String> rows = new TreeMap<>();
    outcomes.stringPropertyNames().stream()
        .filter(key -> key.startsWith(Side.READ_BACK))
        .forEach(key -> rows.put(key, outcomes.getProperty(key)));
    return rows;
  }

  @Test
  void icebergSeesTheSameTables() {
    try (JdbcCatalog mine = lake(ours);
        JdbcCatalog other = lake(theirs)) {
      assertThat(mine.listTables(DB)).containsExactlyInAnyOrderElementsOf(other.listTables(DB));
      SoftAssertions.assertSoftly(
          softly ->
              mine.listTables(DB)
                  .forEach(
                      name ->
                          softly
                              .assertThat(summary(mine.loadTable(name), ours))
                              .as(name.name())
                              .isEqualTo(summary(other.loadTable(name), theirs))));
    }
  }

  private static List<String> summary(Table table, Path home) {
    Map<String, String> properties = new TreeMap<>(table.properties());
    properties.keySet().removeIf(key -> key.startsWith("frazil."));
    return List.of(
        table.schema().asStruct().toString(),
        new TreeSet<>(table.schema().identifierFieldNames()).toString(),
        table.spec().toString(),
        "version " + TableUtil.formatVersion(table),
        table.location().replace(home.toString(), ""),
        properties.toString());
  }
}
