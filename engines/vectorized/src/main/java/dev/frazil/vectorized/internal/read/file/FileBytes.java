package dev.frazil.vectorized.internal.read.file;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.frazil.io.ByteRange;
import dev.frazil.io.FileRead;
import dev.frazil.io.IoScope;
import dev.frazil.io.PendingRead;
import java.io.EOFException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The bytes of one Parquet file. Its tail is asked for at once and serves every range inside it. A
 * small file is all tail, and so costs one request.
 */
public final class FileBytes implements AutoCloseable {
  static final int MAGIC_BYTES = 4;

  private static final Logger LOG = LoggerFactory.getLogger(FileBytes.class);
  private static final int SMALL_FILE_BYTES = 3 << 20;
  private static final int TAIL_BYTES = 128 << 10;
  private static final int TRAILER_BYTES = Integer.BYTES + MAGIC_BYTES;
  private static final int MAGIC = ByteBuffer.wrap("PAR1".getBytes(US_ASCII)).getInt();
  private static final int ENCRYPTED_MAGIC = ByteBuffer.wrap("PARE".getBytes(US_ASCII)).getInt();

  private final IoScope scope;
  private FileRead file;
  private PendingRead tail;

  public FileBytes(IoScope scope, String location, long recordedLength) {
    this.scope = scope;
    this.file = scope.openRead(location, Math.max(0, recordedLength));
    this.tail = askForTail(file);
  }

  private static PendingRead askForTail(FileRead file) {
    long start = tailStart(file);
    return file.length() == 0
        ? new Arrived(ByteBuffer.allocate(0))
        : file.read(new ByteRange(start, (int) (file.length() - start)));
  }

  private static long tailStart(FileRead file) {
    return file.length() <= SMALL_FILE_BYTES ? 0 : file.length() - TAIL_BYTES;
  }

  /** Returns whether the first request brings the whole file. */
  public boolean isSmall() {
    return tailStart(file) == 0;
  }

  /** Returns whether {@link #locateFooter} will not have to wait. */
  public boolean hasTrailer() {
    return tail.future().isDone()
        && !tail.future().isCompletedExceptionally()
        && endsWith(ByteInput.await(tail), MAGIC);
  }

  public ByteRange locateFooter() {
    ByteBuffer bytes = awaitTrailer();
    int declared =
        bytes.duplicate().order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.limit() - TRAILER_BYTES);
    long start = file.length() - TRAILER_BYTES - declared;
    if (declared <= 0 || start < MAGIC_BYTES) {
      throw UnreadableException.damaged(
          "a footer of %d bytes is declared in a file of %d".formatted(declared, file.length()));
    }
    return new ByteRange(start, Limits.checkBytes(declared, "the footer"));
  }

  private ByteBuffer awaitTrailer() {
    try {
      return checkedTail();
    } catch (UnreadableException | UncheckedIOException e) {
      if (!reopenAtTrueLength(e)) {
        throw e;
      }
      return checkedTail();
    }
  }

  private ByteBuffer checkedTail() {
    ByteBuffer bytes = ByteInput.await(tail);
    if (endsWith(bytes, ENCRYPTED_MAGIC)) {
      throw UnreadableException.unsupported("Parquet encryption");
    }
    if (!endsWith(bytes, MAGIC)) {
      throw UnreadableException.damaged("it does not end with Parquet's magic number");
    }
    return bytes;
  }

  private static boolean endsWith(ByteBuffer bytes, int magic) {
    return bytes.remaining() >= MAGIC_BYTES + TRAILER_BYTES
        && bytes.duplicate().getInt(bytes.limit() - MAGIC_BYTES) == magic;
  }

  /** Some writers record a wrong size in the manifest, so storage gets the last word. */
  private boolean reopenAtTrueLength(RuntimeException failure) {
    if (failure instanceof UncheckedIOException && !(failure.getCause() instanceof EOFException)) {
      return false;
    }
    long length;
    try {
      length = scope.fileIO().newInputFile(file.location()).getLength();
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
      return false;
    }
    if (length == file.length()) {
      return false;
    }
    LOG.warn(
        "{} has {} bytes, but its manifest records {}", file.location(), length, file.length());
    file.close();
    file = scope.openRead(file.location(), length);
    tail = askForTail(file);
    return true;
  }

  /** Asks for ranges in the order of need. The footer must have been located. */
  public List<PendingRead> read(List<ByteRange> ranges) {
    long tailStart = tailStart(file);
    List<ByteRange> missing = new ArrayList<>();
    for (ByteRange range : ranges) {
      if (range.offset() < tailStart) {
        missing.add(range);
      }
    }
    Iterator<PendingRead> fetched =
        (missing.isEmpty() ? List.<PendingRead>of() : file.read(missing)).iterator();
    ByteBuffer held = ByteInput.await(tail);
    List<PendingRead> reads = new ArrayList<>(ranges.size());
    for (ByteRange range : ranges) {
      if (range.offset() < tailStart) {
        reads.add(fetched.next());
      } else {
        int start = held.position() + (int) (range.offset() - tailStart);
        reads.add(new Arrived(held.slice(start, range.length())));
      }
    }
    return reads;
  }

  /** Waits for a range, and returns a copy of it after closing it. */
  public static byte[] take(PendingRead read) {
    try (read) {
      ByteBuffer bytes = ByteInput.await(read);
      byte[] copy = new byte[bytes.remaining()];
      bytes.get(bytes.position(), copy);
      return copy;
    }
  }

  @Override
  public void close() {
    file.close();
  }

  private record Arrived(ByteBuffer bytes) implements PendingRead {
    @Override
    public CompletableFuture<ByteBuffer> future() {
      return CompletableFuture.completedFuture(bytes);
    }

    @Override
    public ByteBuffer await() {
      return bytes;
    }

    @Override
    public void close() {}
  }
}
