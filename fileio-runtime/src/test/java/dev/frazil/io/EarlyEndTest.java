package dev.frazil.io;

import static dev.frazil.io.TestFiles.load;
import static dev.frazil.io.TestFiles.randomBytes;
import static dev.frazil.io.TestFiles.readAll;
import static dev.frazil.io.TestFiles.store;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Some HTTP clients report a cut connection as the end of the data. */
class EarlyEndTest {
  private static final byte[] CONTENT = randomBytes(1000);

  private final String location = "memory://" + UUID.randomUUID();

  /** How many bytes each of the next streams gives before it ends. */
  private final Queue<Integer> cuts = new ConcurrentLinkedQueue<>(List.of(400, 0, 0, 100));

  private final List<Long> starts = new ArrayList<>();
  @AutoClose private final IoRuntime runtime = IoRuntime.shared(TestFiles.QUICK_RETRIES);
  private final FileIO io = runtime.bind(new CuttingFileIO());

  @BeforeEach
  void writeFile() throws IOException {
    store(io, location, CONTENT);
  }

  @Test
  void rangeIsResumed() throws IOException {
    try (IoScope scope = IoScope.open(io)) {
      assertThat(readAll(scope, location, CONTENT.length)).isEqualTo(CONTENT);
    }
    assertThat(starts).containsExactly(400L, 400L, 400L, 500L);
  }

  @Test
  void streamIsResumed() throws IOException {
    assertThat(load(io.newInputFile(location, CONTENT.length))).isEqualTo(CONTENT);
    assertThat(starts).containsExactly(400L, 400L, 400L, 500L);
  }

  private final class CuttingFileIO extends InMemoryFileIO {
    @Override
    public InputFile newInputFile(String path) {
      return new InputFile() {
        @Override
        public SeekableInputStream newStream() {
          return new CutStream(cuts.isEmpty() ? CONTENT.length : cuts.remove());
        }

        @Override
        public long getLength() {
          return CONTENT.length;
        }

        @Override
        public String location() {
          return path;
        }

        @Override
        public boolean exists() {
          return true;
        }
      };
    }
  }

  private final class CutStream extends SeekableInputStream {
    private int left;
    private int position;

    CutStream(int bytes) {
      this.left = bytes;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long start) {
      starts.add(start);
      position = (int) start;
    }

    @Override
    public int read() {
      return left-- <= 0 || position == CONTENT.length ? -1 : CONTENT[position++] & 0xFF;
    }
  }
}
