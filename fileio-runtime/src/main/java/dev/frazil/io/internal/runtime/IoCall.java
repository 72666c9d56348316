package dev.frazil.io.internal.runtime;

import java.io.IOException;

/** A storage call with a result. */
@FunctionalInterface
public interface IoCall<T> {
  T call() throws IOException;
}
