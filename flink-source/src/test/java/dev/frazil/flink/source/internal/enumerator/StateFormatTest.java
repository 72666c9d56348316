package dev.frazil.flink.source.internal.enumerator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.source.internal.planner.Progress;
import dev.frazil.flink.source.internal.split.Change;
import dev.frazil.flink.source.internal.split.ScanSplit;
import dev.frazil.flink.source.internal.split.ScanSplitSerializer;
import dev.frazil.flink.source.internal.split.SplitFile;
import dev.frazil.flink.source.internal.split.SplitTask;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.junit.jupiter.api.Test;

/** The fixtures are state as a release stored it, and are never written again. */
class StateFormatTest {
  private static final SplitFile VECTOR =
      new SplitFile(
          FileContent.POSITION_DELETES,
          "s3://b/d.puffin",
          FileFormat.PUFFIN,
          1,
          3,
          400,
          null,
          9L,
          null,
          List.of(),
          "s3://b/größe.parquet",
          4L,
          44L);
  private static final SplitFile KEYS =
      new SplitFile(
          FileContent.EQUALITY_DELETES,
          "s3://b/k.avro",
          FileFormat.AVRO,
          0,
          2,
          300,
          null,
          8L,
          null,
          List.of(1, 5),
          null,
          null,
          null);
  private static final SplitFile DATA =
      new SplitFile(
          FileContent.DATA,
          "s3://b/größe.parquet",
          FileFormat.PARQUET,
          1,
          1000,
          5_000_000_000L,
          ByteBuffer.wrap(new byte[] {1, 2}),
          7L,
          100L,
          List.of(),
          null,
          null,
          null);
  private static final List<ByteBuffer> PARTITION =
      Arrays.asList(ByteBuffer.wrap(new byte[] {9, 0, 0, 0}), null);
  private static final ScanSplit SPLIT =
      new ScanSplit(
          "split-1",
          List.of(
              new SplitTask(DATA, PARTITION, 0, 4_000_000_000L, List.of(VECTOR, KEYS)),
              new SplitTask(DATA, PARTITION, 4_000_000_000L, 10, List.of(KEYS))),
          17);
  private static final EnumeratorState STATE =
      new EnumeratorState(
          "lake.db.t",
          "f0e1d2c3-b4a5-4697-8879-6a5b4c3d2e1f",
          new Progress(Progress.Phase.IN_APPENDS, 11, 12L, Map.of("s3://b/m0.avro", 650L)),
          List.of(SPLIT, SPLIT.from(1, 3)));

  private static final ScanSplit CHANGE =
      new ScanSplit(
          "split-2",
          List.of(new SplitTask(DATA, PARTITION, 0, 10, List.of(KEYS), List.of(KEYS, VECTOR))),
          5,
          new Change(6, true, false),
          null);
  private static final EnumeratorState STATE_2 =
      new EnumeratorState(
          STATE.tableName(),
          STATE.tableUuid(),
          new Progress(Progress.Phase.IN_APPENDS, 11, null, Map.of(), "s3://b/größe.parquet", 7),
          List.of(CHANGE, SPLIT.startingAt(-1000)));

  private static byte[] fixture(String name) throws IOException {
    try (InputStream in = StateFormatTest.class.getResourceAsStream("/state/" + name)) {
      return in.readAllBytes();
    }
  }

  @Test
  void version1IsRead() throws IOException {
    assertThat(new ScanSplitSerializer().deserialize(1, fixture("split-v1.bin"))).isEqualTo(SPLIT);
    assertThat(new EnumeratorStateSerializer().deserialize(1, fixture("enumerator-v1.bin")))
        .isEqualTo(STATE);
  }

  @Test
  void version2IsRead() throws IOException {
    assertThat(new ScanSplitSerializer().deserialize(2, fixture("split-v2.bin"))).isEqualTo(CHANGE);
    assertThat(new EnumeratorStateSerializer().deserialize(2, fixture("enumerator-v2.bin")))
        .isEqualTo(STATE_2);
  }

  @Test
  void whatIsWrittenIsTheFixtureOfItsVersion() throws IOException {
    ScanSplitSerializer splits = new ScanSplitSerializer();
    EnumeratorStateSerializer states = new EnumeratorStateSerializer();
    assertThat(splits.serialize(CHANGE))
        .isEqualTo(fixture("split-v" + splits.getVersion() + ".bin"));
    assertThat(states.serialize(STATE_2))
        .isEqualTo(fixture("enumerator-v" + states.getVersion() + ".bin"));
  }

  @Test
  void stateOfALaterReleaseOrAnotherConnectorIsRefused() {
    assertThatThrownBy(() -> new ScanSplitSerializer().deserialize(3, fixture("split-v2.bin")))
        .hasMessageContainingAll("version 3", "up to version 2");
    assertThat(new EnumeratorStateSerializer().deserialize(2, new byte[64]).unreadable())
        .hasMessageContaining("not written by Frazil");
  }
}
