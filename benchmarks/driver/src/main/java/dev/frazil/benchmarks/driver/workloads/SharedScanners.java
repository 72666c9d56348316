package dev.frazil.benchmarks.driver.workloads;

import dev.frazil.benchmarks.driver.workers.Connector;
import dev.frazil.benchmarks.driver.workers.FlinkSide;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Each connector's worker for plain scans of line items, kept from one workload to the next. */
public final class SharedScanners implements AutoCloseable {
  private final Map<Connector, FlinkSide> sides = new EnumMap<>(Connector.class);

  /** Returns null if there is none yet, or a failure has ended it. */
  @Nullable FlinkSide find(Connector connector) {
    FlinkSide side = sides.get(connector);
    return side != null && side.worker().process().isAlive() ? side : null;
  }

  void keep(Connector connector, FlinkSide side) {
    sides.put(connector, side);
  }

  boolean has(ProcessHandle process) {
    return sides.values().stream().anyMatch(side -> side.worker().process().equals(process));
  }

  @Override
  public void close() {
    sides.values().forEach(side -> side.worker().close());
  }
}
