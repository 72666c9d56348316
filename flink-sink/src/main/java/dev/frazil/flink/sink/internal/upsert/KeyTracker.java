package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.engine.batch.Batch;
import dev.frazil.flink.internal.rows.BatchAppender;
import dev.frazil.flink.internal.tables.OpenTable;
import dev.frazil.flink.sink.internal.commit.StagedFile;
import dev.frazil.flink.sink.internal.disk.LocalDisk;
import dev.frazil.flink.sink.internal.keys.KeyEncoder;
import dev.frazil.flink.sink.internal.keys.KeyIndex;
import dev.frazil.flink.sink.internal.keys.Keys;
import dev.frazil.flink.sink.internal.keys.RowAddress;
import dev.frazil.flink.sink.internal.write.ChangeTracker;
import dev.frazil.flink.sink.internal.write.WriterMetrics;
import dev.frazil.flink.sink.internal.write.WriterPlan;
import dev.frazil.flink.sink.internal.write.WrittenFiles;
import dev.frazil.io.IoScope;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * The keyed side of a writer. It logs each change, since a row's file is known only when the files
 * are complete. At a barrier it plays the log into its index, which tells the replaced rows.
 */
// The fields without a value are set by start.
@SuppressWarnings("NullAway.Init")
public final class KeyTracker implements ChangeTracker {
  private static final int BATCH_ROWS = 2048;

  private final KeyedPlan plan;
  private final WriterPlan writers;
  private final WriterShare share;
  private final LocalDisk disk;
  private final UUID id = UUID.randomUUID();
  private final BatchAppender keyRows;
  private final KeyEncoder encoder;
  private final Placements placements;
  private final boolean[] hasRow = new boolean[BATCH_ROWS];
  private final long[] ticketsByRow = new long[BATCH_ROWS];
  private final long[] ticketsByKey = new long[BATCH_ROWS];
  private int batched;

  private OpenTable open;
  private WriterMetrics metrics;
  private KeyLog log;
  private FileNumbers files;
  private KeyIndex index;
  private @Nullable BranchFollower follower;
  private @Nullable EqualityDeleteWriter equalityDeletes;

  public KeyTracker(KeyedPlan plan, WriterPlan writers, WriterShare share, LocalDisk disk) {
    Schema columns = plan.routing().columnsOf(writers.schema());
    this.plan = plan;
    this.writers = writers;
    this.share = share;
    this.disk = disk;
    this.keyRows = BatchAppender.projecting(writers.input(), new Batch(columns, BATCH_ROWS));
    this.encoder = new KeyEncoder(columns, plan.routing().fieldIds());
    this.placements = new Placements(writers.schema(), writers.spec());
  }

  /** Builds the index while the task starts, when no checkpoint can time out over it. */
  @Override
  public void start(OpenTable table, IoScope scope, WriterMetrics writerMetrics)
      throws IOException {
    open = table;
    metrics = writerMetrics;
    if (plan.oldRows() == KeyedPlan.OldRows.BY_READERS) {
      IOUtils.closeQuietly(equalityDeletes);
      equalityDeletes =
          new EqualityDeleteWriter(open.table(), scope, writers, plan, share.subtask());
    }
    if (log != null) {
      return;
    }
    log = new KeyLog(disk);
    newIndex();
    if (plan.oldRows() != KeyedPlan.OldRows.BY_INDEX) {
      return;
    }
    long start = System.nanoTime();
    follower = new BranchFollower(plan, share, index, files, disk);
    follower.catchUp(open);
    metrics.builtIndex(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    metrics.indexIs(index.size(), index.bytes());
  }

  private void newIndex() throws IOException {
    files = new FileNumbers();
    index = new KeyIndex(disk, files::isGone);
  }

  @Override
  public boolean accept(RowData row) {
    RowKind kind = row.getRowKind();
    if (kind == RowKind.UPDATE_BEFORE && plan.dropsUpdateBefore()) {
      return false;
    }
    keyRows.append(row);
    hasRow[batched] = kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER;
    return hasRow[batched++];
  }

  @Override
  public boolean isFull() {
    return keyRows.isFull();
  }

  @Override
  public void endBatch(Batch written) throws IOException {
    if (batched == 0) {
      return;
    }
    placements.issueTickets(written, ticketsByRow);
    int row = 0;
    for (int key = 0; key < batched; key++) {
      ticketsByKey[key] = hasRow[key] ? ticketsByRow[row++] : RowAddress.NONE;
    }
    metrics.wrote(batched - row);
    Batch keys = keyRows.batch();
    log.add(encoder.encode(keys), ticketsByKey);
    if (equalityDeletes != null) {
      equalityDeletes.write(keys);
    }
    keyRows.reset();
    batched = 0;
  }

  @Override
  public WrittenFiles flush(List<DataFile> dataFiles) throws IOException {
    // An idle writer polls too, or its snapshot would expire.
    Basis basis = follower == null ? null : follower.catchUp(open);
    List<StagedFile> staged = log.isEmpty() ? List.of() : List.of(stage(basis, dataFiles));
    if (follower != null) {
      metrics.indexIs(index.size(), index.bytes());
    } else if (!staged.isEmpty()) {
      index.close();
      newIndex();
    }
    return new WrittenFiles(
        dataFiles, equalityDeletes == null ? List.of() : equalityDeletes.complete(), staged);
  }

  private StagedFile stage(@Nullable Basis basis, List<DataFile> dataFiles) throws IOException {
    int lastOlderFile = files.last();
    placements.place(dataFiles, file -> files.addOwn(file.location()));
    ReplacedRows replaced = new ReplacedRows();
    Keys changed = new Keys();
    Table table = open.table();
    try (FlushFile out =
        new FlushFile(table.io(), StagedFile.newLocation(table, plan.stagingFolder(), "keys"))) {
      log.drain(
          (keys, tickets) -> {
            index.prepare(keys);
            changed.clear();
            for (int key = 0; key < keys.count(); key++) {
              long ticket = tickets[key];
              index.replace(
                  keys,
                  key,
                  ticket == RowAddress.NONE ? ticket : placements.addressOf(ticket),
                  replaced);
              // A key with a row of this flush has been listed.
              if (replaced.takeHighestFile() <= lastOlderFile) {
                changed.add(keys, key);
              }
            }
            out.add(changed);
          });
      placements.clear();
      Flush flush =
          new Flush(
              id,
              basis,
              dataFiles.stream().map(DataFile::location).toList(),
              replaced.byLocation(files));
      metrics.referenced(flush.replaced().size());
      return out.finish(flush);
    }
  }

  @Override
  public void close() throws IOException {
    IOUtils.closeAllQuietly(equalityDeletes, log, index);
  }
}
