package dev.frazil.benchmarks.driver.data;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.testing.data.Reference;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** Writes a dataset with Iceberg's own writers. */
final class TableFiller {
  /** The entry of a snapshot's summary that holds the checksum of its rows. */
  static final String CHECKSUM = "benchmark.checksum";

  private final Table table;
  private final Dataset dataset;
  private final RecordChecksum checksum = new RecordChecksum();
  private final LongStream.Builder deleted = LongStream.builder();
  private long position;

  private record Part(DataFile file, List<DeleteFile> deletes, Checksum checksum) {}

  private TableFiller(Table table, Dataset dataset) {
    this.table = table;
    this.dataset = dataset;
  }

  static void fill(Table table, Dataset dataset) {
    List<Part> parts =
        IntStream.range(0, dataset.files())
            .parallel()
            .mapToObj(file -> new TableFiller(table, dataset).write(file))
            .toList();
    RowDelta change = table.newRowDelta();
    parts.forEach(part -> change.addRows(part.file()));
    parts.forEach(part -> part.deletes().forEach(change::addDeletes));
    Checksum total = parts.stream().map(Part::checksum).reduce(Checksum.EMPTY, Checksum::plus);
    change.set(CHECKSUM, total.toString()).commit();
  }

  private Part write(int number) {
    DataFile file =
        Reference.write(table, () -> dataset.records(number).peek(this::note).iterator()).get(0);
    BaseDVFileWriter vectors =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build(),
            location -> null);
    try (vectors) {
      deleted.build().forEach(row -> vectors.delete(file.location(), row, table.spec(), null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Part(file, vectors.result().deleteFiles(), checksum.total());
  }

  private void note(Record record) {
    if (dataset.isDeleted(position)) {
      deleted.add(position);
    } else {
      checksum.add(record);
    }
    position++;
  }
}
