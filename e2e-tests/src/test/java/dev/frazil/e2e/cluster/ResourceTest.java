package dev.frazil.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ResourceTest {
  @Test
  void aSlowLeakIsNotFlat() {
    List<Long> samples = LongStream.range(100, 140).boxed().toList();

    assertThat(Resource.THREADS.growthIn(samples)).isEqualTo(new Resource.Growth(110, 130, false));
  }

  @Test
  void warmingUpAndASpikeAreFlat() {
    List<Long> samples = List.of(10L, 50L, 80L, 99L, 98L, 99L, 97L, 99L, 98L, 99L, 400L, 98L);

    assertThat(Resource.THREADS.growthIn(samples).flat()).isTrue();
  }
}
