package dev.frazil.flink.sink.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.sink.internal.commit.CommitId;
import dev.frazil.flink.sink.internal.commit.PendingCommit;
import dev.frazil.flink.sink.internal.commit.PendingCommitSerializer;
import dev.frazil.flink.sink.internal.commit.StagedFile;
import dev.frazil.flink.sink.internal.commit.TableChange;
import dev.frazil.flink.sink.internal.precommit.PreCommitState;
import dev.frazil.flink.sink.internal.precommit.PreCommitStateSerializer;
import dev.frazil.flink.sink.internal.table.TableIdentity;
import dev.frazil.flink.sink.internal.upsert.KeyedChange;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.iceberg.ManifestFile;
import org.junit.jupiter.api.Test;

/** Reads the bytes that each version of a serializer wrote. Never rewrite a fixture: add one. */
class StoredStateTest {
  private static final TableIdentity TABLE =
      new TableIdentity("0b7f6a52-3c1d-4e8f-9a10-2b3c4d5e6f70", "lake.db.événements");
  private static final CommitId ID =
      new CommitId(UUID.fromString("f0e1d2c3-b4a5-4697-8879-6a5b4c3d2e1f"), 42, 1_700_000_000_000L);
  private static final List<StagedFile> ATTACHMENTS =
      List.of(
          new StagedFile("s3://lake/events/metadata/frazil-staged-2.keys", 5_000_000_000L),
          new StagedFile("s3://lake/events/metadata/frazil-staged-3.keys", 70));

  /** Returns the fixture's content, and that content after a trip through today's version. */
  private static <T> List<T> read(SimpleVersionedSerializer<T> serializer, String fixture)
      throws IOException {
    try (InputStream in = StoredStateTest.class.getResourceAsStream("/state/" + fixture)) {
      T stored =
          SimpleVersionedSerialization.readVersionAndDeSerialize(serializer, in.readAllBytes());
      return List.of(
          stored, serializer.deserialize(serializer.getVersion(), serializer.serialize(stored)));
    }
  }

  private static void checkManifests(List<ManifestFile> manifests) {
    assertThat(manifests).hasSize(1);
    assertThat(manifests.get(0).path()).isEqualTo("s3://lake/events/metadata/frazil-staged-1.avro");
    assertThat(manifests.get(0).partitionSpecId()).isEqualTo(3);
    assertThat(manifests.get(0).addedRowsCount()).isEqualTo(100);
  }

  @Test
  void pendingCommitsOfVersion1() throws IOException {
    Map<String, TableChange> fixtures =
        Map.of(
            "append", new TableChange.Append(),
            "replace-partitions", new TableChange.ReplaceWrittenPartitions(),
            "replace-matching",
                new TableChange.ReplaceMatching("{\"type\":\"eq\",\"term\":\"part\",\"value\":1}"));
    for (Map.Entry<String, TableChange> fixture : fixtures.entrySet()) {
      for (PendingCommit commit :
          read(new PendingCommitSerializer(), "pending-commit-v1-" + fixture.getKey() + ".bin")) {
        checkManifests(commit.manifests());
        assertThat(commit)
            .isEqualTo(
                new PendingCommit(
                    TABLE,
                    "audit",
                    ID,
                    fixture.getValue(),
                    Map.of("frazil.watermark", "1699999999999", "team", "données"),
                    commit.manifests(),
                    List.of(),
                    true));
      }
    }
  }

  @Test
  void preCommitStateOfVersion1() throws IOException {
    for (PreCommitState state : read(new PreCommitStateSerializer(), "pre-commit-v1.bin")) {
      checkManifests(state.held());
      assertThat(state)
          .isEqualTo(new PreCommitState(TABLE, 1_699_999_999_999L, state.held(), true));
    }
  }

  @Test
  void pendingCommitOfVersion2() throws IOException {
    for (PendingCommit commit :
        read(new PendingCommitSerializer(), "pending-commit-v2-append.bin")) {
      checkManifests(commit.manifests());
      assertThat(commit)
          .isEqualTo(
              new PendingCommit(
                  TABLE,
                  "audit",
                  ID,
                  new TableChange.Append(),
                  Map.of("team", "données"),
                  commit.manifests(),
                  ATTACHMENTS,
                  true));
    }
  }

  @Test
  void keyedCommitOfVersion2() throws IOException {
    for (PendingCommit commit :
        read(new PendingCommitSerializer(), "pending-commit-v2-keyed.bin")) {
      assertThat(commit.change())
          .isEqualTo(new KeyedChange(List.of(1, 12), new TableChange.Append()));
      assertThat(commit.attachments()).isEqualTo(ATTACHMENTS);
    }
  }

  @Test
  void preCommitStateOfVersion2() throws IOException {
    for (PreCommitState state : read(new PreCommitStateSerializer(), "pre-commit-v2.bin")) {
      checkManifests(state.held());
      assertThat(state)
          .isEqualTo(
              new PreCommitState(TABLE, 1_699_999_999_999L, state.held(), ATTACHMENTS, true));
    }
  }

  @Test
  void stateFromALaterReleaseIsRefused() {
    for (SimpleVersionedSerializer<?> serializer :
        List.of(new PendingCommitSerializer(), new PreCommitStateSerializer())) {
      assertThatThrownBy(() -> serializer.deserialize(99, new byte[0]))
          .hasMessageContainingAll("version 99", "version " + serializer.getVersion());
    }
  }
}
