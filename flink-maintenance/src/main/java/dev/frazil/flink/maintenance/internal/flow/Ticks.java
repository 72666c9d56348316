package dev.frazil.flink.maintenance.internal.flow;

import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;

/** The input of a job that only maintains a table: one tick, or one a second without end. */
public final class Ticks extends DataGeneratorSource<Long> {
  private static final long serialVersionUID = 1L;

  private final boolean once;

  public Ticks(boolean once) {
    super(tick -> tick, once ? 1 : Long.MAX_VALUE, RateLimiterStrategy.perSecond(1), Types.LONG);
    this.once = once;
  }

  /** Else the automatic runtime mode would choose batch, and wait for the last tick. */
  @Override
  public Boundedness getBoundedness() {
    return once ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED;
  }
}
