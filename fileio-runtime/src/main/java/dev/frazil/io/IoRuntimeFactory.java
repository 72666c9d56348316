package dev.frazil.io;

import java.io.Serializable;

/** Makes the runtime of a task where the task runs. The caller closes what it gets. */
@FunctionalInterface
public interface IoRuntimeFactory extends Serializable {
  IoRuntime create(IoSettings settings);
}
