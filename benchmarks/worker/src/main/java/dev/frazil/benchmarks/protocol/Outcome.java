package dev.frazil.benchmarks.protocol;

import dev.frazil.benchmarks.checksum.Checksum;
import java.io.Serializable;
import java.util.List;

/**
 * What a command did.
 *
 * @param parts the checksums of the rows that it consumed, one for each subtask
 * @param stages the vertices of its Flink job, source first, or none if no job ended
 */
public record Outcome(List<Checksum> parts, List<Stage> stages) implements Serializable {
  /** One chain of operators, with its counts summed over its subtasks. */
  public record Stage(String name, int parallelism, long recordsIn, double busySeconds)
      implements Serializable {}

  /** Describes a command that ran no Flink job. */
  public static Outcome of(Checksum checksum) {
    return new Outcome(List.of(checksum), List.of());
  }

  public Checksum checksum() {
    return parts.stream().reduce(Checksum.EMPTY, Checksum::plus);
  }
}
