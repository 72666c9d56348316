package dev.frazil.benchmarks.driver.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarmUpTest {
  private long seconds;

  /** Each job takes a second, and the compiler is busy throughout the first of them. */
  @ParameterizedTest
  @CsvSource({
    "0, 0, 100, 1",
    "8, 0, 100, 8",
    "8, 60, 0, 8",
    "8, 60, 20, 25",
    "8, 60, 100, 68",
  })
  void goesOnWhileTheCompilerIsBusyUpToTheLimit(int least, int settle, int busyJobs, int jobs) {
    new WarmUp(Duration.ofSeconds(least), Duration.ofSeconds(settle))
        .repeat(
            () -> seconds++,
            () -> Math.min(seconds, busyJobs),
            () -> Duration.ofSeconds(seconds).toNanos());

    assertThat(seconds).isEqualTo(jobs);
  }
}
