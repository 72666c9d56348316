package dev.frazil.flink;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlinkReleasesTest {
  @ParameterizedTest
  @ValueSource(strings = {"2.1", "2.3", "2.10"})
  void runsOn(String release) {
    assertThatNoException().isThrownBy(() -> FlinkReleases.requireSupported(release));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.20", "2.0", "3.1"})
  void refuses(String release) {
    assertThatIllegalStateException()
        .isThrownBy(() -> FlinkReleases.requireSupported(release))
        .withMessageContainingAll("2.1 to 2.3", "this is Flink " + release);
  }
}
