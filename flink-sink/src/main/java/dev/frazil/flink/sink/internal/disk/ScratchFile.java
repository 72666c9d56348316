package dev.frazil.flink.sink.internal.disk;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** A local file. Where the system allows, it has no name, so even a killed JVM leaves nothing. */
public final class ScratchFile implements Closeable {
  /** As long as a huge page, so that the system may map the file with those. */
  private static final byte[] ZEROS = new byte[2 << 20];

  private final Path folder;
  private final File path;
  private final RandomAccessFile content;
  private final boolean isNamed;

  ScratchFile(Path folder) throws IOException {
    this.folder = folder;
    this.path = Files.createTempFile(folder, "frazil-keys-", ".tmp").toFile();
    this.content = new RandomAccessFile(path, "rw");
    this.isNamed = !path.delete();
  }

  public RandomAccessFile content() {
    return content;
  }

  /**
   * Takes the space now. A mapped write to a hole costs a page fault, and on a full disk is no
   * IOException but an InternalError.
   */
  void growTo(long bytes) throws IOException {
    long more = bytes - content.length();
    long free = folder.toFile().getUsableSpace();
    if (more > free) {
      throw new IOException(
          "The key index needs %d more bytes in %s, which has %d free. Point io.tmp.dirs at a larger disk, or use more writers."
              .formatted(more, folder, free));
    }
    content.seek(content.length());
    for (long left = more; left > 0; left -= ZEROS.length) {
      content.write(ZEROS, 0, (int) Math.min(left, ZEROS.length));
    }
  }

  @Override
  public void close() throws IOException {
    try (content) {
      // A mapping would hold the space until it is garbage. An interrupt may have closed the file.
      if (!isNamed && content.getChannel().isOpen()) {
        content.setLength(0);
      }
    }
    if (isNamed && !path.delete()) {
      path.deleteOnExit();
    }
  }
}
