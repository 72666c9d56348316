package dev.frazil.io.internal.request;

import dev.frazil.io.internal.runtime.CopyBudget;
import dev.frazil.io.internal.runtime.IoAction;
import dev.frazil.io.internal.storage.FileIOs;
import dev.frazil.io.internal.storage.Locations;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes one file, on the calling thread. A stream that has failed can't go on, so a copy of the
 * bytes is kept while it fits a budget, and the file is written again from the start.
 */
public final class Upload {
  private static final Logger LOG = LoggerFactory.getLogger(Upload.class);

  private final Supplier<FileIO> io;
  private final String location;
  private final Mode mode;
  private final Requests requests;
  private final CopyBudget copyBudget;
  private final Cancellation cancellation = new Cancellation();
  private final List<byte[]> copies = new ArrayList<>();
  private boolean repeatable = true;
  private boolean created;
  private boolean closeSent;
  private @Nullable PositionOutputStream stream;
  private long storedLength;

  /** What is known of a file at the same location. */
  public enum Mode {
    /** There may be one, and then the upload fails. */
    NEW,
    /** There is none, since the name holds a random id. */
    UNIQUE,
    /** There may be one, which is replaced. */
    OVERWRITE
  }

  public Upload(
      Supplier<FileIO> io, String location, Mode mode, Requests requests, CopyBudget copyBudget) {
    this.io = io;
    this.location = location;
    this.mode = mode;
    this.requests = requests;
    this.copyBudget = copyBudget;
  }

  public void open() throws IOException {
    step(this::openStream);
  }

  public void write(byte[] bytes, int offset, int length) throws IOException {
    step(() -> openStream().write(bytes, offset, length));
    requests.counters().wrote(length);
    if (repeatable && !FileIOs.isLocalDisk(io.get(), location) && copyBudget.tryTake(length)) {
      copies.add(Arrays.copyOfRange(bytes, offset, offset + length));
    } else {
      dropCopies();
    }
  }

  public void flush() throws IOException {
    step(() -> openStream().flush());
  }

  /** Completes the file, and returns its length in storage. */
  public long finish() throws IOException {
    IoAction close = this::closeStream;
    try {
      step(() -> requests.counted(close.asCall()));
    } catch (IOException | RuntimeException e) {
      if (!arrivedAnyway()) {
        throw e;
      }
    }
    dropCopies();
    return storedLength;
  }

  /**
   * When the reply to the last step of a multipart upload is lost, the client repeats that step and
   * is told that no such upload exists. An object appears whole or not at all, so its length tells.
   */
  private boolean arrivedAnyway() {
    if (mode == Mode.OVERWRITE || !closeSent || !Locations.isWrittenAtomically(location)) {
      return false;
    }
    try {
      return storedLength
          == requests.retrying(
              "look for",
              location,
              cancellation,
              () -> true,
              () -> requests.counted(() -> io.get().newInputFile(location).getLength()));
    } catch (IOException | RuntimeException e) {
      return false;
    }
  }

  /** Makes the running or next step fail. Any thread may call this. */
  public void cancel() {
    cancellation.cancel();
  }

  /** Removes what was stored, unless that replaced another file. Never fails. */
  public void discard() {
    dropCopies();
    abandonStream();
    if (!created || mode == Mode.OVERWRITE) {
      return;
    }
    created = false;
    IoAction delete = () -> io.get().deleteFile(location);
    try {
      requests.retrying(
          "delete",
          location,
          new Cancellation(),
          () -> true,
          () -> requests.counted(delete.asCall()));
    } catch (IOException | RuntimeException e) {
      if (Failure.of(e) != Failure.NOT_FOUND) {
        LOG.warn("The unfinished file {} may be left in storage. No table uses it.", location, e);
      }
    }
  }

  private void step(IoAction action) throws IOException {
    IoAction attempt =
        () -> {
          try {
            action.run();
          } catch (IOException | RuntimeException e) {
            abandonStream();
            throw e;
          }
        };
    requests.retrying("write", location, cancellation, () -> repeatable, attempt.asCall());
  }

  private PositionOutputStream openStream() throws IOException {
    PositionOutputStream open = stream;
    if (open == null) {
      OutputFile file = io.get().newOutputFile(location);
      open = created || !looksFirst() ? file.createOrOverwrite() : file.create();
      stream = open;
      created = true;
      for (byte[] copy : copies) {
        open.write(copy);
      }
    }
    return open;
  }

  /** On an object store the look is a request of its own, and doubles the time of a small file. */
  private boolean looksFirst() {
    return mode == Mode.NEW || (mode == Mode.UNIQUE && !Locations.isWrittenAtomically(location));
  }

  private void closeStream() throws IOException {
    PositionOutputStream open = openStream();
    storedLength = open.getPos();
    stream = null;
    closeSent = true;
    open.close();
    try {
      storedLength = open.storedLength();
    } catch (IOException | IllegalStateException expected) {
      // Some streams refuse to tell their position once closed.
    }
  }

  /** Iceberg's streams have no abort. Only closing ends a multipart upload and frees its disk. */
  private void abandonStream() {
    PositionOutputStream open = stream;
    stream = null;
    if (open != null) {
      try {
        open.close();
      } catch (IOException | RuntimeException e) {
        LOG.debug("Closing the abandoned stream of {} failed", location, e);
      }
    }
  }

  private void dropCopies() {
    repeatable = false;
    copies.forEach(copy -> copyBudget.giveBack(copy.length));
    copies.clear();
  }
}
