package dev.frazil.arrow.internal.scan;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;

/**
 * The body of one Arrow batch in a reused heap array. So its size is known before any Arrow memory
 * is taken, and it then costs one allocation and one copy.
 */
final class StagedBatch {
  private static final int ALIGNMENT = 64;
  private static final int MAX_BYTES = Integer.MAX_VALUE - 2 * ALIGNMENT;

  private final List<ArrowFieldNode> nodes = new ArrayList<>();
  private final List<Span> buffers = new ArrayList<>();
  private byte[] body = new byte[0];
  private int used;
  private int rows;

  private record Span(int offset, int length) {}

  void start(int rowCount) {
    nodes.clear();
    buffers.clear();
    used = 0;
    rows = rowCount;
  }

  void addNode(int length, int nullCount) {
    nodes.add(new ArrowFieldNode(length, nullCount));
  }

  /** Adds a buffer, which the caller must fill completely before it adds another. */
  ByteBuffer addBuffer(long length) {
    long end = used + (length + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (end > MAX_BYTES) {
      throw new IllegalArgumentException(
          "A batch of %d rows takes more than 2 GiB as Arrow. Lower batchRows".formatted(rows));
    }
    if (end > body.length) {
      body = Arrays.copyOf(body, (int) Math.min(MAX_BYTES, end + end / 2));
    }
    Span span = new Span(used, (int) length);
    buffers.add(span);
    used = (int) end;
    return ByteBuffer.wrap(body, span.offset(), span.length())
        .slice()
        .order(ByteOrder.nativeOrder());
  }

  /** Returns how much the allocator will count for this batch. */
  long allocatedBytes(BufferAllocator allocator) {
    return used == 0 ? 0 : allocator.getRoundingPolicy().getRoundedSize(used);
  }

  ArrowRecordBatch toArrow(LongFunction<ArrowBuf> allocate) {
    try (ArrowBuf memory = allocate.apply(used)) {
      memory.setBytes(0, body, 0, used);
      List<ArrowBuf> slices =
          buffers.stream().map(span -> memory.slice(span.offset(), span.length())).toList();
      return new ArrowRecordBatch(rows, List.copyOf(nodes), slices);
    }
  }
}
