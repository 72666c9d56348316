package dev.frazil.io;

import dev.frazil.io.internal.read.ReadScheduler;
import dev.frazil.io.internal.request.Requests;
import dev.frazil.io.internal.request.Upload;
import dev.frazil.io.internal.routing.RoutedFileIO;
import dev.frazil.io.internal.runtime.Counters;
import dev.frazil.io.internal.write.WriteScheduler;
import org.apache.iceberg.io.FileIO;

/** The storage access of one reader or one writer: its budget and its counters. Thread-safe. */
public final class IoScope implements AutoCloseable {
  private final Counters counters = new Counters();
  private final FileIO fileIO;
  private final ReadScheduler reads;
  private final WriteScheduler writes;

  private IoScope(FileIO io) {
    RoutedFileIO view = RoutedFileIO.view(io, counters);
    Requests requests = view.requests();
    this.fileIO = RoutedFileIO.withEncryptionOf(io, view);
    this.reads = new ReadScheduler(view::backend, requests);
    this.writes = new WriteScheduler(view::backend, requests);
  }

  /**
   * Opens a scope on the runtime that the FileIO is bound to. With an unbound FileIO, the work is
   * done on the calling thread.
   */
  public static IoScope open(FileIO io) {
    return new IoScope(io);
  }

  /** Returns the FileIO, with its calls counted in this scope. Closing it has no effect. */
  public FileIO fileIO() {
    return fileIO;
  }

  /**
   * Opens a file of known length, at no request. The bytes come as they are stored, encrypted or
   * not. Files opened earlier are served first.
   */
  public FileRead openRead(String location, long length) {
    return reads.open(location, length);
  }

  /** Starts a new file, at no request. The write fails if the file exists. */
  public FileWrite openWrite(String location) {
    return writes.open(location, Upload.Mode.NEW);
  }

  /**
   * Starts a new file whose name holds a random id. On S3 and GCS this spares the request that
   * looks for an existing file, so one of the same name would be replaced.
   */
  public FileWrite openUniqueWrite(String location) {
    return writes.open(location, Upload.Mode.UNIQUE);
  }

  public IoStats stats() {
    return counters;
  }

  /**
   * Cancels the reads and aborts the unfinished writes. Waits a bounded time for requests in
   * flight, so that the FileIO may be closed next.
   */
  @Override
  public void close() {
    reads.cancelAll();
    writes.close();
    reads.awaitIdle();
  }
}
