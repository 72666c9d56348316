package dev.frazil.arrow.internal.scan;

import dev.frazil.arrow.internal.ArrowTypes;
import dev.frazil.arrow.internal.RuntimeLease;
import dev.frazil.engine.internal.Closer;
import dev.frazil.engine.internal.Reasons;
import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoScope;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** A scan as an ArrowReader. It starts with the first batch, and lets go of all after the last. */
public final class TableArrowReader extends ArrowReader {
  private final ScanPlan plan;
  private final Schema schema;
  private final @Nullable IoRuntime runtime;
  private final List<IoScope> scopes = new ArrayList<>();

  /** What is to be closed, first things first. */
  private final Deque<Closeable> open = new ArrayDeque<>();

  private @Nullable BatchSource source;
  private @Nullable IOException failure;
  private boolean finished;

  public TableArrowReader(BufferAllocator allocator, ScanPlan plan, @Nullable IoRuntime runtime) {
    super(allocator);
    this.plan = plan;
    this.schema = ArrowTypes.schema(plan.request().projection());
    this.runtime = runtime;
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    if (failure != null) {
      throw new IOException(failure.getMessage(), failure);
    }
    getVectorSchemaRoot().clear();
    if (finished) {
      return false;
    }
    try {
      if (source == null) {
        source = start();
      }
      ArrowRecordBatch batch = source.next();
      if (batch == null) {
        finish();
        return false;
      }
      loadRecordBatch(batch);
      return true;
    } catch (IOException | RuntimeException e) {
      String message = Reasons.of(e);
      failure =
          new IOException(
              message.startsWith(cannotRead()) ? message : cannotRead() + ": " + message, e);
      throw failure;
    } catch (Error e) {
      // A batch may have been lost with it, so the reader must not go on.
      failure = new IOException(cannotRead() + ": " + e, e);
      throw e;
    }
  }

  /** Returns how many bytes of data and delete files have been fetched. */
  @Override
  public long bytesRead() {
    return scopes.stream().mapToLong(scope -> scope.stats().bytesRead()).sum();
  }

  @Override
  protected Schema readSchema() {
    return schema;
  }

  @Override
  protected void closeReadSource() throws IOException {
    failure = new IOException(cannotRead() + ": the reader is closed");
    finish();
  }

  private BatchSource start() {
    RuntimeLease lease = new RuntimeLease(runtime);
    open.push(lease);
    Iterable<? extends FileScanTask> tasks = plan.tasks();
    FileIO io = plan.request().table().io();
    if (tasks == null) {
      CloseableIterable<FileScanTask> planned = plan.scan().planFiles();
      open.push(planned);
      tasks = planned;
      // A catalog that plans on its server may hand out credentials with the plan.
      io = plan.scan().fileIO().get();
    }
    TaskFeed feed = new TaskFeed(tasks.iterator(), plan.parallelism(), plan.limit());
    TaskShares shares = new TaskShares(plan.request(), plan.parallelism(), plan.limit());
    List<Decoder> decoders = new ArrayList<>();
    while (decoders.size() < plan.parallelism()) {
      IoScope scope = lease.openScope(io);
      scopes.add(scope);
      Decoder decoder = new Decoder(plan.request(), scope, feed, shares);
      open.push(decoder);
      decoders.add(decoder);
    }
    if (decoders.size() == 1) {
      Decoder only = decoders.get(0);
      return () -> only.advance() ? only.staged().toArrow(allocator::buffer) : null;
    }
    ParallelDecoding parallel =
        new ParallelDecoding(decoders, lease.cpu(), allocator, plan.memoryLimitBytes());
    open.push(parallel);

    return parallel;
  }

  private void finish() throws IOException {
    if (!finished) {
      finished = true;
      // Scopes go first, since cancelled reads wake the decoders that wait for storage.
      scopes.forEach(scope -> open.push(scope::close));
      Closer.closeAll(open);
    }
  }

  private String cannotRead() {
    return "Cannot read table " + plan.request().table().name();
  }
}
