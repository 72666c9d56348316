package dev.frazil.vectorized.internal.read.prune;

import static java.util.Objects.requireNonNull;

import dev.frazil.io.ByteRange;
import dev.frazil.io.PendingRead;
import dev.frazil.vectorized.internal.read.file.FileBytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects ranges, so that they are asked for in one go and neighbours share a request. */
final class IndexReads {
  private final List<ByteRange> ranges = new ArrayList<>();
  private List<PendingRead> reads = List.of();

  /** One of the ranges. */
  final class Read {
    private final int place = ranges.size();
    private byte @Nullable [] bytes;

    byte[] bytes() {
      if (bytes == null) {
        bytes = FileBytes.take(reads.get(place));
      }
      return requireNonNull(bytes);
    }

    void release() {
      reads.get(place).close();
      bytes = null;
    }
  }

  Read add(ByteRange range) {
    Read read = new Read();
    ranges.add(range);
    return read;
  }

  void start(FileBytes file) {
    reads = file.read(ranges);
  }

  boolean haveArrived() {
    return reads.stream().allMatch(read -> read.future().isDone());
  }
}
