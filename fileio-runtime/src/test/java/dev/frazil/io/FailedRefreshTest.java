package dev.frazil.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A long-lived Hadoop table goes on after it could not read its newest metadata. */
class FailedRefreshTest {
  @TempDir private Path folder;
  @AutoClose private final IoRuntime runtime = IoRuntime.shared(TestFiles.QUICK_RETRIES);
  @AutoClose private HadoopCatalog catalog;
  private Table others;

  @BeforeEach
  void createTable() {
    Map<String, String> properties = Map.of("type", "hadoop", "warehouse", folder.toString());
    catalog = (HadoopCatalog) BoundCatalogs.load("c", properties, null, runtime);
    others = TestTables.create(catalog);
  }

  private Table load(boolean byLocation) {
    return byLocation
        ? BoundCatalogs.loadTable(others.location(), null, runtime)
        : catalog.loadTable(TestTables.NAME);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void nextCommitKeepsTheOneThatCouldNotBeRead(boolean byLocation) throws IOException {
    Table table = load(byLocation);
    TestTables.append(others);
    Path newest = folder.resolve("db/t/metadata/v2.metadata.json");
    byte[] content = Files.readAllBytes(newest);
    Files.writeString(newest, "{");
    assertThatThrownBy(table::refresh).hasMessageContaining("v2.metadata.json");
    Files.write(newest, content);

    TestTables.append(table);

    assertThat(TestTables.countFiles(load(byLocation))).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void tableThatWasMadeAgainIsNeverCommittedTo(boolean byLocation) throws IOException {
    Table table = load(byLocation);
    catalog.dropTable(TestTables.NAME);
    TestTables.append(catalog.createTable(TestTables.NAME, TestTables.SCHEMA));
    assertThatThrownBy(table::refresh).hasMessageContaining("UUID");

    assertThatThrownBy(() -> TestTables.append(table))
        .isInstanceOf(NoSuchTableException.class)
        .hasMessageContaining("made again");
    assertThat(TestTables.countFiles(load(byLocation))).isEqualTo(1);
  }
}
