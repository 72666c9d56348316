package dev.frazil.vectorized.internal.read.prune;

import dev.frazil.vectorized.internal.read.file.Spans;
import java.util.List;
import java.util.function.Function;

/** A filter in the terms of one file's leaf columns. It accepts at least the rows that match. */
sealed interface Condition permits Condition.AllOf, Condition.AnyOf, LeafTest {
  Condition ALWAYS = new AllOf(List.of());
  Condition NEVER = new AnyOf(List.of());

  /** Returns those of the rows that may match, given the rows that may pass each test. */
  Spans narrow(Spans rows, Function<LeafTest, Spans> mayPass);

  record AllOf(List<Condition> parts) implements Condition {
    @Override
    public Spans narrow(Spans rows, Function<LeafTest, Spans> mayPass) {
      Spans left = rows;
      for (int part = 0; part < parts.size() && !left.isEmpty(); part++) {
        left = parts.get(part).narrow(left, mayPass);
      }
      return left;
    }
  }

  record AnyOf(List<Condition> parts) implements Condition {
    @Override
    public Spans narrow(Spans rows, Function<LeafTest, Spans> mayPass) {
      Spans any = new Spans();
      for (Condition part : parts) {
        any = any.union(part.narrow(rows, mayPass));
      }
      return any;
    }
  }
}
