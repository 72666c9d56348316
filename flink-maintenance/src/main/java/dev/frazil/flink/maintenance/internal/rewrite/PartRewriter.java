package dev.frazil.flink.maintenance.internal.rewrite;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.engine.internal.scan.TableScanner;
import dev.frazil.engine.internal.write.TableWriter;
import dev.frazil.engine.internal.write.WriteSettings;
import dev.frazil.flink.maintenance.internal.plan.RewriteSettings;
import dev.frazil.io.IoScope;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;

/** Copies a part's live rows into new files, batch by batch and with no rows in between. */
public final class PartRewriter {
  private static final int BATCH_ROWS = 2048;

  private PartRewriter() {}

  /** The table must be no older than the plan, so that its schema has every column of the files. */
  public static RewritePart.Copy rewrite(Table table, RewritePart part, RewriteSettings settings)
      throws IOException {
    // Once rows move, their lineage can no longer be told from their place, so it is stored.
    Schema columns =
        TableUtil.supportsRowLineage(table)
            ? MetadataColumns.schemaWithRowLineage(table.schema())
            : table.schema();
    try (IoScope reads = IoScope.open(table.io());
        IoScope writes = IoScope.open(table.io());
        TableScanner scanner = TableScanner.open(request(table, columns, settings), reads);
        TableWriter writer =
            TableWriter.open(table, output(table, columns, part, settings), writes)) {
      part.tasks().forEach(task -> scanner.add(task, 0));
      Batch batch = scanner.newBatch();
      RowMoves moves = new RowMoves(columns, table.spec());
      for (int task = 0; task < part.tasks().size(); ) {
        if (Thread.interrupted()) {
          throw new InterruptedIOException(
              "The compaction of table " + table.name() + " was cancelled");
        }
        if (scanner.next(batch)) {
          writer.write(batch);
          moves.add(part.tasks().get(task), batch);
        } else {
          task++;
        }
      }
      List<DataFile> files = writer.complete();
      return new RewritePart.Copy(files, moves.into(files));
    }
  }

  private static ScanRequest request(Table table, Schema columns, RewriteSettings settings) {
    return ScanRequest.ofAllRows(table, columns, settings.scanEngine(), BATCH_ROWS);
  }

  private static WriteSettings output(
      Table table, Schema columns, RewritePart part, RewriteSettings settings) {
    return new WriteSettings(
        columns,
        table.spec(),
        FileFormat.fromString(
            table
                .properties()
                .getOrDefault(
                    TableProperties.DEFAULT_FILE_FORMAT,
                    TableProperties.DEFAULT_FILE_FORMAT_DEFAULT)),
        table.properties(),
        part.maxFileBytes(),
        settings.writerMemoryBytes(),
        settings.writeEngine(),
        part.group().index(),
        0,
        UUID.randomUUID().toString());
  }
}
