package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.assertj.core.api.ListAssert;
import org.junit.jupiter.api.BeforeEach;

/** Fills and judges tables with Iceberg's own writer and reader, which takes no job. */
abstract class RowChangeTestBase extends SqlTestBase {
  static final Duration PATIENCE = Duration.ofMinutes(1);

  private static final AtomicReference<Runnable> MEANWHILE = new AtomicReference<>();

  /** Is always true. Its first call in a running job does what {@link #meanwhile} was given. */
  public static final class Meanwhile extends ScalarFunction {
    private static final long serialVersionUID = 1L;

    public boolean eval(Integer ignored) {
      Runnable action = MEANWHILE.getAndSet(null);
      if (action != null) {
        action.run();
      }
      return true;
    }
  }

  @BeforeEach
  void addFunction() {
    MEANWHILE.set(null);
    session.createTemporarySystemFunction("meanwhile", Meanwhile.class);
  }

  static void meanwhile(Runnable action) {
    MEANWHILE.set(action);
  }

  static Object[] row(Object... values) {
    return values;
  }

  /** Commits one file for each partition. */
  List<DataFile> append(String name, Object[]... rows) {
    Table table = table(name);
    return Reference.append(table, Stream.of(rows).map(values -> record(table, values)).toList());
  }

  ListAssert<String> assertRows(String name) {
    return assertThat(texts(Reference.read(table(name))));
  }

  /** Iceberg's reader adds the position to the rows of a file that has deletes. */
  static List<String> texts(List<Record> records) {
    return records.stream()
        .map(
            record ->
                record.struct().fields().stream()
                    .map(Types.NestedField::name)
                    .filter(name -> !name.equals(MetadataColumns.ROW_POSITION.name()))
                    .map(name -> String.valueOf(record.getField(name)))
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  List<FileScanTask> files(String name) {
    List<FileScanTask> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table(name).newScan().planFiles()) {
      tasks.forEach(files::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  List<DeleteFile> deleteFiles(String name) {
    return files(name).stream().flatMap(task -> task.deletes().stream()).toList();
  }

  /** Runs a statement, and returns whether that took a job. */
  boolean runsJob(String statement) {
    return session.executeSql(statement).getJobClient().isPresent();
  }

  /** Returns the files in the tables' folders, where a job may be deleting some. */
  Set<Path> storedFiles() {
    return Stream.of(folder.toFile().listFiles(File::isDirectory))
        .flatMap(RowChangeTestBase::filesIn)
        .collect(Collectors.toSet());
  }

  private static Stream<Path> filesIn(File entry) {
    File[] children = entry.listFiles();
    return children == null
        ? Stream.of(entry.toPath())
        : Stream.of(children).flatMap(RowChangeTestBase::filesIn);
  }
}
