package dev.frazil.io.internal.read;

import dev.frazil.io.ByteRange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A span of a file that is brought into one array. The scheduler's lock guards the fields. */
final class Fetch {
  /** What is waited for goes first, then older files, then the order of asking. */
  static final Comparator<Fetch> BY_NEED =
      Comparator.<Fetch, Boolean>comparing(fetch -> !fetch.awaited)
          .thenComparingLong(fetch -> fetch.file.order)
          .thenComparingLong(fetch -> fetch.order);

  final ScheduledFile file;
  final ByteRange span;
  final long order;
  final List<Part> parts = new ArrayList<>();

  /** The first transfer, and any that were started to overtake it. */
  final List<Transfer> transfers = new ArrayList<>(1);

  int openParts;
  boolean awaited;

  /** Whether the fetch has arrived, failed or been given up. */
  boolean settled;

  /** The transfer that brought the bytes, until they are given back. */
  @Nullable Transfer winner;

  Fetch(ScheduledFile file, ByteRange span, long order) {
    this.file = file;
    this.span = span;
    this.order = order;
  }

  void settle() {
    settled = true;
    transfers.forEach(Transfer::cancel);
  }

  /** Futures run their callbacks, so this and {@link #fail} are called outside the lock. */
  void deliver(byte[] bytes) {
    for (Part part : parts) {
      int start = (int) (part.range.offset() - span.offset());
      part.future().complete(ByteBuffer.wrap(bytes, start, part.range.length()));
    }
  }

  void fail(IOException failure) {
    parts.forEach(part -> part.future().completeExceptionally(failure));
  }
}
