package dev.frazil.e2e;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds each module to the modules and frameworks that it may use. */
class ArchitectureIT {
  private static final String FLINK = "org.apache.flink..";
  private static final String ARROW = "org.apache.arrow..";

  /** A module may also use whatever these may use. */
  private static final Map<String, List<String>> MAY_USE =
      Map.ofEntries(
          Map.entry("test-support", List.of()),
          Map.entry("fileio-runtime", List.of()),
          Map.entry("engines/api", List.of("fileio-runtime")),
          Map.entry("engines/vectorized", List.of("engines/api")),
          Map.entry("engines/iceberg", List.of("engines/api")),
          Map.entry("engines/flink-parquet", List.of("engines/api", FLINK)),
          Map.entry("arrow", List.of("engines/api", ARROW)),
          Map.entry("flink-common", List.of("engines/api", FLINK)),
          Map.entry("flink-source", List.of("flink-common")),
          Map.entry("flink-maintenance", List.of("flink-common")),
          Map.entry("flink-sink", List.of("flink-common", "flink-maintenance")),
          Map.entry("flink-sql", List.of("flink-source", "flink-sink", "flink-maintenance")),
          Map.entry("bundle", List.of()));

  private static final Pattern MAY_USE_ANYTHING =
      Pattern.compile("(e2e-tests|benchmarks|examples|sql-shell).*");
  private static final Map<String, JavaClasses> CLASSES = new HashMap<>();

  static List<String> modules() throws IOException {
    return Pattern.compile("<module>(.+)</module>")
        .matcher(Files.readString(Build.ROOT.resolve("pom.xml")))
        .results()
        .map(match -> match.group(1))
        .filter(MAY_USE_ANYTHING.asMatchPredicate().negate())
        .toList();
  }

  @BeforeAll
  static void importModules() throws IOException {
    for (String module : modules()) {
      Path classes = Build.ROOT.resolve(module).resolve("target/classes");
      CLASSES.put(module, new ClassFileImporter().importPath(classes));
    }
  }

  @ParameterizedTest
  @MethodSource("modules")
  void usesOnlyWhatItMay(String module) {
    assertThat(MAY_USE).containsKey(module);
    Set<String> allowed = new HashSet<>();
    collect(module, allowed);
    String[] frameworks =
        Stream.of(FLINK, ARROW, "org.apache.iceberg.flink..")
            .filter(framework -> !allowed.contains(framework))
            .toArray(String[]::new);
    DescribedPredicate<JavaClass> inOtherModules =
        DescribedPredicate.describe(
            "are in modules other than " + allowed,
            type ->
                CLASSES.keySet().stream()
                    .filter(other -> !allowed.contains(other))
                    .anyMatch(other -> CLASSES.get(other).contain(type.getName())));

    noClasses()
        .should()
        .dependOnClassesThat(inOtherModules.or(resideInAnyPackage(frameworks)))
        .check(CLASSES.get(module));
  }

  /** An engine built by someone else links against the bundle, where these have other names. */
  @Test
  void engineApiShowsNoRelocatedType() throws IOException {
    String[] relocated =
        Pattern.compile("<pattern>([a-z0-9.]+)</pattern>")
            .matcher(Files.readString(Build.ROOT.resolve("bundle/pom.xml")))
            .results()
            .map(match -> match.group(1) + "..")
            .toArray(String[]::new);
    assertThat(relocated).contains("org.apache.parquet..");

    assertThat(
            Stream.of("fileio-runtime", "engines/api")
                .flatMap(module -> CLASSES.get(module).stream())
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .filter(type -> !type.getPackageName().contains(".internal"))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC)))
        .isNotEmpty()
        .filteredOn(
            member ->
                member.getAllInvolvedRawTypes().stream().anyMatch(resideInAnyPackage(relocated)))
        .isEmpty();
  }

  private static void collect(String module, Set<String> allowed) {
    allowed.add(module);
    MAY_USE.getOrDefault(module, List.of()).forEach(used -> collect(used, allowed));
  }
}
