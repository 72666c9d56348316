package dev.frazil.benchmarks.protocol;

import dev.frazil.benchmarks.checksum.Checksum;
import java.io.Serializable;
import java.util.List;

/**
 * What a command did.
 *
 * @param checksum of the rows that it consumed
 * @param stages the vertices of its Flink job, source first, or none if it ran no job
 */
public record Outcome(Checksum checksum, List<Stage> stages) implements Serializable {
  /** One chain of operators. */
  public record Stage(String name, int parallelism, long recordsIn) implements Serializable {}
}
