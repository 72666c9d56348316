package dev.frazil.io.internal.runtime;

import java.io.IOException;

/** A storage call without a result. */
@FunctionalInterface
public interface IoAction {
  void run() throws IOException;

  default IoCall<Boolean> asCall() {
    return () -> {
      run();
      return true;
    };
  }
}
