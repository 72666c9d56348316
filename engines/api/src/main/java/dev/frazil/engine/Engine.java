package dev.frazil.engine;

/**
 * A way to read or write files. Engines are found with {@link java.util.ServiceLoader}, under the
 * interface that they offer, and must load even when a library that they need is absent.
 */
public interface Engine {
  /** Returns the name by which users choose this engine, in lower case. */
  String name();

  /** Returns the rank when no engine is named: the highest one that accepts a file gets it. */
  int priority();
}
