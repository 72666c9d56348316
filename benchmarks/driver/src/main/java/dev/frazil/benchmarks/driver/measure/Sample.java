package dev.frazil.benchmarks.driver.measure;

import dev.frazil.benchmarks.protocol.Reply;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One timed job.
 *
 * @param figures whatever else the workload wants in the report, by the text that follows each
 */
public record Sample(double wallSeconds, double cpuSeconds, Map<String, Double> figures) {
  public static final String BYTES_PER_ROW = "bytes allocated per row";

  public static Sample of(Reply reply) {
    return new Sample(
        reply.wallSeconds(), reply.cpuSeconds(), Map.of("s compiling", reply.compileSeconds()));
  }

  /** Also notes what the whole JVM allocated for each of the table's rows. */
  public static Sample of(Reply reply, long rows) {
    return of(reply).with(BYTES_PER_ROW, (double) reply.allocatedBytes() / rows);
  }

  public Sample with(String unit, double value) {
    Map<String, Double> more = new LinkedHashMap<>(figures);
    more.put(unit, value);
    return new Sample(wallSeconds, cpuSeconds, more);
  }
}
