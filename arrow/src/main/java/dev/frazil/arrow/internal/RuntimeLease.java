package dev.frazil.arrow.internal;

import dev.frazil.io.IoRuntime;
import dev.frazil.io.IoScope;
import dev.frazil.io.IoSettings;
import dev.frazil.io.internal.routing.RoutedFileIO;
import java.io.Closeable;
import java.util.concurrent.Executor;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** The caller's runtime, or else a handle on the shared one for as long as it is needed. */
public final class RuntimeLease implements Closeable {
  private final IoRuntime runtime;
  private final boolean chosen;

  public RuntimeLease(@Nullable IoRuntime callers) {
    this.chosen = callers != null;
    this.runtime = callers != null ? callers : IoRuntime.shared(IoSettings.defaults());
  }

  /** A table from a bound catalog stays on that catalog's runtime, unless another was chosen. */
  public IoScope openScope(FileIO io) {
    return IoScope.open(!chosen && RoutedFileIO.isBound(io) ? io : runtime.bind(io));
  }

  public Executor cpu() {
    return runtime.cpu();
  }

  @Override
  public void close() {
    if (!chosen) {
      runtime.close();
    }
  }
}
