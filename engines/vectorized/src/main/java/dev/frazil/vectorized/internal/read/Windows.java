package dev.frazil.vectorized.internal.read;

import dev.frazil.io.ByteRange;
import dev.frazil.io.PendingRead;
import dev.frazil.vectorized.internal.read.file.FileBytes;
import dev.frazil.vectorized.internal.read.file.Spans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Cuts column chunks into windows and asks for them in the order in which rows need them. So a row
 * group of any size is read with one window of each column in memory, and the next ones under way.
 */
final class Windows {
  /** What the current windows of all columns aim to take together. */
  private static final long STRIPE_BYTES = 16 << 20;

  private static final long MAX_WINDOW_BYTES = 4 << 20;

  /** A smaller window is not worth a request, and is used only when columns are many. */
  private static final long WORTHWHILE_BYTES = 1 << 20;

  private static final long MIN_WINDOW_BYTES = 64 << 10;

  private Windows() {}

  /** A range of a chunk, and the share of the chunk that comes before it. */
  private record Window(ChunkPlan chunk, ByteRange range, double progress) {}

  /** Fills in the windows of every chunk. */
  static void request(List<RowGroupPlan> groups, FileBytes file) {
    List<Window> windows = new ArrayList<>();
    for (RowGroupPlan group : groups) {
      windows.addAll(cut(group.chunks()));
    }
    List<PendingRead> reads = file.read(windows.stream().map(Window::range).toList());
    for (int i = 0; i < windows.size(); i++) {
      windows.get(i).chunk().windows().add(reads.get(i));
    }
  }

  private static List<Window> cut(List<ChunkPlan> chunks) {
    long total = 0;
    for (ChunkPlan chunk : chunks) {
      total += chunk.bytes().total();
    }
    long stripes = total / STRIPE_BYTES + 1;
    long least =
        clamp(STRIPE_BYTES / Math.max(1, chunks.size()), MIN_WINDOW_BYTES, WORTHWHILE_BYTES);
    List<Window> windows = new ArrayList<>();
    for (ChunkPlan chunk : chunks) {
      cut(chunk, clamp(chunk.bytes().total() / stripes + 1, least, MAX_WINDOW_BYTES), windows);
    }
    windows.sort(Comparator.comparingDouble(Window::progress));
    return windows;
  }

  private static void cut(ChunkPlan chunk, long windowBytes, List<Window> windows) {
    Spans bytes = chunk.bytes();
    double total = (double) bytes.total();
    long before = 0;
    for (int span = 0; span < bytes.size(); span++) {
      for (long start = bytes.start(span); start < bytes.end(span); start += windowBytes) {
        int length = (int) Math.min(windowBytes, bytes.end(span) - start);
        windows.add(new Window(chunk, new ByteRange(start, length), before / total));
        before += length;
      }
    }
  }

  private static long clamp(long value, long least, long most) {
    return Math.max(least, Math.min(most, value));
  }
}
