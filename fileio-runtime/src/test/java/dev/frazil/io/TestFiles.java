package dev.frazil.io;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;

/** Seeded content, and whole-file reads and writes by each interface. */
final class TestFiles {
  static final IoSettings QUICK_RETRIES =
      IoSettings.builder().retryBackoff(Duration.ofMillis(1)).stragglerDelay(Duration.ZERO).build();
  static final IoSettings SMALLEST =
      IoSettings.builder()
          .ioThreads(1)
          .cpuThreads(1)
          .readerBudgetBytes(1)
          .writerBudgetBytes(1)
          .jvmBudgetBytes(1)
          .requestsInFlight(1)
          .build();

  private TestFiles() {}

  static byte[] randomBytes(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  static byte[] slice(byte[] content, ByteRange range) {
    return Arrays.copyOfRange(content, (int) range.offset(), (int) range.end());
  }

  /** Returns ranges of one length that start every {@code stride} bytes. */
  static List<ByteRange> ranges(int count, int length, int stride) {
    return IntStream.range(0, count)
        .mapToObj(i -> new ByteRange((long) i * stride, length))
        .toList();
  }

  static byte[] bytesOf(PendingRead read) throws IOException {
    ByteBuffer buffer = read.await().duplicate();
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }

  static void store(FileIO io, String location, byte[] content) throws IOException {
    try (OutputStream out = io.newOutputFile(location).create()) {
      out.write(content);
    }
  }

  static byte[] load(InputFile file) throws IOException {
    try (InputStream in = file.newStream()) {
      return in.readAllBytes();
    }
  }

  static byte[] readAll(IoScope scope, String location, int length) throws IOException {
    try (FileRead file = scope.openRead(location, length)) {
      return bytesOf(file.read(new ByteRange(0, length)));
    }
  }

  /** Writes the content in pieces, and returns the result of closing. */
  static CompletableFuture<Void> writeAll(FileWrite file, byte[] content, int pieceBytes)
      throws IOException {
    for (int offset = 0; offset < content.length; offset += pieceBytes) {
      file.write(ByteBuffer.wrap(content, offset, Math.min(pieceBytes, content.length - offset)));
    }
    return file.close();
  }

  static Object serializedCopy(Object original) throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(original);
    }
    return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }
}
