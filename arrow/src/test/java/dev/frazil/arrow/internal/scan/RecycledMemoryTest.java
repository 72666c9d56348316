package dev.frazil.arrow.internal.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RecycledMemoryTest {
  private static final int LIMIT = 4096;

  @AutoClose private final BufferAllocator allocator = new RootAllocator(LIMIT);
  @AutoClose private final RecycledMemory memory = new RecycledMemory(allocator, LIMIT);

  @Test
  void aBlockCountsWhileItIsHeldAndIsThenReused() {
    try (ArrowBuf first = memory.buffer(1000)) {
      first.setLong(0, 42);
      assertThat(allocator.getAllocatedMemory()).isEqualTo(1024);
    }
    assertThat(allocator.getAllocatedMemory()).isZero();
    try (ArrowBuf second = memory.buffer(900)) {
      assertThat(second.getLong(0)).isEqualTo(42);
    }
  }

  @Test
  void aBlockThatAnotherAllocatorTookOverOutlastsLaterBatchesAndTheScan() {
    try (BufferAllocator other = allocator.newChildAllocator("other", 0, LIMIT);
        ArrowBuf kept = handOver(42, other)) {
      handOver(7, other).close();
      memory.close();
      assertThat(kept.getLong(0)).isEqualTo(42);
    }
  }

  @Test
  void theAllocatorsLimitHolds() {
    assertThatThrownBy(() -> memory.buffer(LIMIT + 1)).isInstanceOf(OutOfMemoryException.class);
    assertThat(allocator.getAllocatedMemory()).isZero();
  }

  private ArrowBuf handOver(long value, BufferAllocator to) {
    try (ArrowBuf block = memory.buffer(1000)) {
      block.setLong(0, value);
      return block.getReferenceManager().transferOwnership(block, to).getTransferredBuffer();
    }
  }
}
