package dev.frazil.engine.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.frazil.testing.data.NormalForm;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Tables from other projects give the rows that Iceberg's reader gives, or are declined. */
public abstract class CorpusContract {
  /** Returns "auto" or the name of the engine under test. */
  protected abstract String engine();

  /** Returns the engine that must read a file of this format and schema, or empty if none can. */
  protected abstract Optional<String> expectedEngine(FileFormat format, Schema schema);

  /** Returns whether the engine reads a file whose manifest gives a wrong size. */
  protected boolean survivesWrongFileSizes() {
    return false;
  }

  // A factory that an assumption stops is not reported at all, and a disabled one is.
  @EnabledIfSystemProperty(named = "frazil.corpus", matches = ".+")
  @TestFactory
  protected Stream<DynamicTest> readsAsIcebergDoes() throws IOException {
    return CorpusTable.all().stream().map(table -> dynamicTest(table.name(), () -> check(table)));
  }

  private void check(CorpusTable entry) throws IOException {
    Table table = entry.load();
    Schema schema =
        TableUtil.supportsRowLineage(table)
            ? MetadataColumns.schemaWithRowLineage(table.schema())
            : table.schema();
    List<FileScanTask> tasks =
        Scan.plan(table.newScan()).stream()
            .map(task -> survivesWrongFileSizes() ? task : entry.withTrueSizes(table, task))
            .toList();
    Set<Optional<String>> engines =
        tasks.stream()
            .flatMap(task -> Stream.concat(Stream.of(task.file()), task.deletes().stream()))
            .map(ContentFile::format)
            .filter(format -> format != FileFormat.PUFFIN)
            .map(format -> expectedEngine(format, schema))
            .collect(Collectors.toSet());
    Scan scan = new Scan(table, engine()).project(schema).tasks(tasks);
    if (engines.contains(Optional.<String>empty())) {
      assertThatThrownBy(scan::rows, entry.name())
          .hasMessageContainingAll(entry.name(), "declines");
      return;
    }

    List<List<Object>> rows = scan.sortedRows();

    assertThat((long) rows.size()).as(entry.name()).isEqualTo(entry.expectedRows());
    assertThat(scan.filesByEngine().keySet())
        .as(entry.name())
        .isEqualTo(engines.stream().map(Optional::orElseThrow).collect(Collectors.toSet()));
    assertThat(rows)
        .as(entry.name())
        .isEqualTo(
            NormalForm.sortedRows(
                schema, ReferenceReader.read(table, schema, entry.nameMapping(table))));
  }
}
