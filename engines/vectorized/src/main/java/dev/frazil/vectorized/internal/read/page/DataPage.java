package dev.frazil.vectorized.internal.read.page;

import dev.frazil.engine.batch.Vector;
import dev.frazil.vectorized.internal.read.decode.LevelDecoder;
import dev.frazil.vectorized.internal.read.decode.ValueDecoder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The three streams of a decompressed page, valid until the chunk's next page is opened. */
public final class DataPage {
  private final LevelDecoder repetitions;
  private final LevelDecoder definitions;
  private final Supplier<ValueDecoder> openValues;
  private @Nullable ValueDecoder values;

  DataPage(LevelDecoder repetitions, LevelDecoder definitions, Supplier<ValueDecoder> openValues) {
    this.repetitions = repetitions;
    this.definitions = definitions;
    this.openValues = openValues;
  }

  public LevelDecoder repetitions() {
    return repetitions;
  }

  public LevelDecoder definitions() {
    return definitions;
  }

  public void readValues(Vector out, int offset, int count) {
    if (count > 0) {
      values().read(out, offset, count);
    }
  }

  public void skipValues(int count) {
    if (count > 0) {
      values().skip(count);
    }
  }

  /** Opens the values late, since a page of nulls may lack even their header. */
  private ValueDecoder values() {
    if (values == null) {
      values = openValues.get();
    }
    return values;
  }
}
