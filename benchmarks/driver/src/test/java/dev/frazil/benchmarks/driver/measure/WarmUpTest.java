package dev.frazil.benchmarks.driver.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.benchmarks.driver.workers.Worker.Work;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarmUpTest {
  private long seconds;

  /** Each job takes a second, a tenth of it in the worker, which compiles during the first jobs. */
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
            () -> new Work(seconds / 10.0, Math.min(seconds, busyJobs) / 10.0),
            () -> Duration.ofSeconds(seconds).toNanos());

    assertThat(seconds).isEqualTo(jobs);
  }
}
