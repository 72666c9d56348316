package dev.frazil.benchmarks.driver.workers;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.protocol.Outcome.Stage;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChecksTest {
  private static final Stage SOURCE = new Stage("source", 2, 100, 0);

  @Test
  void otherRowsFail() {
    assertThatThrownBy(() -> Checks.sameRows("a scan", new Checksum(2, 10), new Checksum(2, 11)))
        .hasMessage(
            "Checksum mismatch: a scan gave 2 rows, sum b, but the table has 2 rows, sum a");
  }

  @Test
  void aCommitterMayFollowTheChain() {
    assertThatCode(
            () -> Checks.chained("a job", 100, List.of(SOURCE, new Stage("commit", 1, 4, 0))))
        .doesNotThrowAnyException();
  }

  @Test
  void rowsThatLeaveTheSourcesTasksFail() {
    assertThatThrownBy(
            () -> Checks.chained("a job", 100, List.of(SOURCE, new Stage("sink", 2, 100, 0))))
        .hasMessageContaining("did not chain");
  }

  @Test
  void anotherParallelismFails() {
    assertThatThrownBy(() -> Checks.chained("a job", 100, List.of(new Stage("source", 1, 100, 0))))
        .hasMessageContaining("did not run at parallelism 2");
  }
}
