package dev.frazil.io;

import java.util.List;

/** Reads byte ranges of one file on the io threads. No method waits for storage. */
public interface FileRead extends AutoCloseable {
  String location();

  /** Returns the length that the file was opened with. */
  long length();

  /**
   * Asks for ranges, in the order in which they will be needed, and returns one result for each in
   * that order. Neighbours share a request, and requests run side by side as far as the budget
   * allows; the others start as earlier results are closed. So a caller may ask far ahead.
   */
  List<PendingRead> read(List<ByteRange> ranges);

  default PendingRead read(ByteRange range) {
    return read(List.of(range)).get(0);
  }

  /** Closes every result that is still open, which cancels those that have not arrived. */
  @Override
  void close();
}
