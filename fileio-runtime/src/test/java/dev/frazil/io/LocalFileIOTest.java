package dev.frazil.io;

import static dev.frazil.io.TestFiles.load;
import static dev.frazil.io.TestFiles.randomBytes;
import static dev.frazil.io.TestFiles.store;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.BulkDeletionFailureException;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalFileIOTest {
  private static final byte[] CONTENT = randomBytes(600_000);

  private final LocalFileIO local = new LocalFileIO();
  private final HadoopFileIO hadoop = new HadoopFileIO(new Configuration());
  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {"a b", "100%", "a%20b", "day=2024-01-01+10%3A00", "größe-雪", "a#b?c", "x//y"})
  void namesMeanWhatTheyMeanToHadoop(String name) throws IOException {
    for (String prefix : List.of("", "file:", "file://")) {
      String location = prefix + folder + "/" + name + "/file";
      store(local, location, CONTENT);
      assertThat(folder.resolve(name).resolve("file")).hasBinaryContent(CONTENT);
      assertThat(load(hadoop.newInputFile(location))).isEqualTo(CONTENT);
      hadoop.deleteFile(location);

      store(hadoop, location, CONTENT);
      assertThat(load(local.newInputFile(location))).isEqualTo(CONTENT);
      local.deleteFile(location);
      assertThat(folder.resolve(name)).isEmptyDirectory();
    }
  }

  @Test
  void hadoopsChecksumsAreHiddenAndNeverLeftStale() throws IOException {
    String location = "file://" + folder + "/deep/file";
    store(hadoop, location, CONTENT);
    assertThat(local.listPrefix("file://" + folder + "/"))
        .singleElement()
        .matches(file -> file.location().equals(location) && file.size() == CONTENT.length);

    try (OutputStream out = local.newOutputFile(location).createOrOverwrite()) {
      out.write(1);
    }
    assertThat(load(hadoop.newInputFile(location))).containsExactly(1);
  }

  @Test
  void rangeReadsLeaveThePositionAlone() throws IOException {
    store(local, folder + "/file", CONTENT);
    try (SeekableInputStream in = local.newInputFile(folder + "/file").newStream()) {
      in.seek(3);
      byte[] more = new byte[CONTENT.length + 1];
      assertThat(((RangeReadable) in).readTail(more)).isEqualTo(CONTENT.length);
      assertThat(more).startsWith(CONTENT);
      assertThatThrownBy(() -> ((RangeReadable) in).readFully(0, more))
          .isInstanceOf(EOFException.class);
      assertThat(in.getPos()).isEqualTo(3);
    }
  }

  @Test
  void missingFilesAndFoldersAreNoErrorToListOrDelete() {
    local.deleteFile(folder + "/none");
    local.deletePrefix(folder + "/none");

    assertThat(local.listPrefix(folder + "/none")).isEmpty();
  }

  @Test
  void deletingAFolderDoesNotFollowLinks() throws IOException {
    store(local, folder + "/kept/file", CONTENT);
    Files.createSymbolicLink(
        Files.createDirectory(folder.resolve("gone")).resolve("link"), folder.resolve("kept"));

    local.deletePrefix(folder + "/gone");
    assertThat(folder.resolve("gone")).doesNotExist();
    assertThat(folder.resolve("kept/file")).exists();
  }

  @Test
  void bulkDeleteGoesOnAndCountsFailures() throws IOException {
    store(local, folder + "/full/file", CONTENT);
    store(local, folder + "/file", CONTENT);

    assertThatThrownBy(() -> local.deleteFiles(List.of(folder + "/full", folder + "/file")))
        .isInstanceOfSatisfying(
            BulkDeletionFailureException.class,
            e -> assertThat(e.numberFailedObjects()).isEqualTo(1));
    assertThat(folder.resolve("file")).doesNotExist();
  }

  @Test
  void otherLocationsAreRefused() {
    assertThatThrownBy(() -> local.newInputFile("s3://bucket/key"))
        .hasMessageContainingAll("s3://bucket/key", "io-impl");
    assertThatThrownBy(() -> local.newInputFile("file://data/warehouse"))
        .hasMessageContaining("three slashes");
  }
}
