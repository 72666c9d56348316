package dev.frazil.benchmarks.driver.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class TimingsTest {
  @Test
  void theMedianOfAnEvenCountIsTheMeanOfTheMiddleTwo() {
    assertThat(Spread.of(DoubleStream.of(9, 1, 4, 2))).isEqualTo(new Spread(3, 1, 9));
    assertThat(Spread.of(DoubleStream.of(9, 1, 4))).isEqualTo(new Spread(4, 1, 9));
    assertThat(Spread.of(DoubleStream.of(7))).isEqualTo(new Spread(7, 7, 7));
  }

  @Test
  void theMedianEmptyJobIsTakenOff() {
    Timings timings = new Timings(samples(3.5, 2.5, 4.5), samples(0.5, 30, 0.25));

    assertThat(timings.net(Sample::wallSeconds)).isEqualTo(new Spread(3, 2, 4));
    assertThat(timings.net(Sample::cpuSeconds)).isEqualTo(new Spread(6, 4, 8));
  }

  @Test
  void ratiosPairTheRoundsAndUseEachSidesOwnEmptyJob() {
    Timings slow = new Timings(samples(9, 21, 13), samples(1));
    Timings fast = new Timings(samples(2.5, 4.5, 1.5), samples(0.5));

    assertThat(compare(slow, fast).wall()).isEqualTo(new Spread(5, 4, 12));
    assertThat(compare(slow, fast).cpu()).isEqualTo(new Spread(5, 4, 12));
    assertThat(compare(slow, fast).net()).isTrue();
  }

  @Test
  void aSidesMedianStandsInForTheRoundsThatItSatOut() {
    Timings slow = new Timings(samples(9, 13), samples(1));
    Timings fast = new Timings(samples(2.5, 4.5, 1.5), samples(0.5));

    assertThat(compare(slow, fast).wall()).isEqualTo(new Spread(4, 3, 10));
  }

  @Test
  void nothingIsTakenOffATimeNearTheEmptyJobsOrItsNoise() {
    Timings slow = new Timings(samples(90), samples(1));
    Timings brief = new Timings(samples(1.5), samples(1));
    Timings noisy = new Timings(samples(4), samples(0.5, 1, 1.5));

    assertThat(compare(slow, brief).net()).isFalse();
    assertThat(compare(slow, brief).wall().median()).isEqualTo(60);
    assertThat(compare(noisy, slow).net()).isFalse();
  }

  private static Result.Comparison compare(Timings dividend, Timings divisor) {
    return Result.Comparison.of("one", dividend, "other", divisor, null);
  }

  private static List<Sample> samples(double... seconds) {
    return DoubleStream.of(seconds).mapToObj(wall -> new Sample(wall, 2 * wall, Map.of())).toList();
  }
}
