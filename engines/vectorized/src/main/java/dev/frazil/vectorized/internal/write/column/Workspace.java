package dev.frazil.vectorized.internal.write.column;

import dev.frazil.vectorized.internal.write.encoding.ByteSink;
import dev.frazil.vectorized.internal.write.encoding.Compressor;

/** What all columns of all of a writer's files share: page limits, the codec and scratch arrays. */
public final class Workspace {
  final PageOptions options;
  final PageBuilder pages;
  final ByteSink values = new ByteSink();
  private long[] numbers = new long[0];
  private int[] levels = new int[0];
  private int[] rows = new int[0];
  private byte[] definitions = new byte[0];

  public Workspace(PageOptions options, Compressor compressor) {
    this.options = options;
    this.pages = new PageBuilder(options.version2(), compressor);
  }

  long[] numbers(int count) {
    if (numbers.length < count) {
      numbers = new long[count + count / 2];
    }
    return numbers;
  }

  int[] levels(int count) {
    if (levels.length < count) {
      levels = new int[count + count / 2];
    }
    return levels;
  }

  int[] rows(int count) {
    if (rows.length < count) {
      rows = new int[count + count / 2];
    }
    return rows;
  }

  byte[] definitions(int count) {
    if (definitions.length < count) {
      definitions = new byte[count + count / 2];
    }
    return definitions;
  }
}
