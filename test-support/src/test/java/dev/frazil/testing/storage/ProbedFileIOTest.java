package dev.frazil.testing.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SeekableInputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProbedFileIOTest {
  @TempDir Path folder;
  @AutoClose final StorageProbe probe = StorageProbe.create();

  @Test
  void recordsCallsAndOpenStreams() throws IOException {
    FileIO io = CatalogUtil.loadFileIO(ProbedFileIO.class.getName(), probe.properties(), null);
    String location = "file://" + folder + "/a b/one.bin";
    write(io, location);

    try (SeekableInputStream in = io.newInputFile(location).newStream()) {
      assertThat(probe.openStreams()).containsExactly(location);
      in.seek(1);
      assertThat(in.readAllBytes()).containsExactly(2, 3);
    }

    assertThat(probe.openStreams()).isEmpty();
    assertThat(probe.calls(Operation.WRITE, ".bin"))
        .containsExactly(
            new StorageCall(Operation.WRITE, location, Thread.currentThread().getName(), 3));
    assertThatThrownBy(() -> io.newInputFile(location + "x").newStream())
        .isInstanceOf(NotFoundException.class);
  }

  @Test
  void fileWhoseCloseFailsDoesNotExist() throws IOException {
    ProbedFileIO io = probe.newFileIO();
    StorageRule rule = probe.on(Operation.CLOSE_WRITE, ".bin").after(1).times(1).fail();

    write(io, folder + "/1.bin");
    assertThatThrownBy(() -> write(io, folder + "/2.bin")).isInstanceOf(IOException.class);
    write(io, folder + "/3.bin");

    assertThat(rule.hits()).isOne();
    assertThat(io.listPrefix(folder.toString()))
        .extracting(FileInfo::location)
        .containsExactlyInAnyOrder(folder + "/1.bin", folder + "/3.bin");
  }

  private static void write(FileIO io, String location) throws IOException {
    try (OutputStream out = io.newOutputFile(location).create()) {
      out.write(new byte[] {1, 2, 3});
    }
  }
}
