package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.flink.sink.internal.commit.CommitId;
import dev.frazil.flink.sink.internal.commit.CommitInput;
import dev.frazil.flink.sink.internal.commit.PendingCommit;
import dev.frazil.flink.sink.internal.commit.SummaryKeys;
import dev.frazil.flink.sink.internal.keys.KeyRouting;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.TableMetadata;

/** Tells which data files may hold rows of a commit's keys that no writer has reported. */
final class Suspects {
  private final KeyedChange change;
  private final CommitInput input;
  private final List<Flush> flushes;
  private final KeySearch search;

  Suspects(KeyedChange change, CommitInput input, List<Flush> flushes, KeySearch search) {
    this.change = change;
    this.input = input;
    this.flushes = flushes;
    this.search = search;
  }

  /** Returns those among the commit's own files, each with the number of its flush, from 1. */
  Map<String, Integer> inCommit() {
    Map<String, Integer> suspects = new HashMap<>();
    Set<UUID> forgetfulLater = new HashSet<>();
    for (int number = flushes.size(); number > 0; number--) {
      Flush flush = flushes.get(number - 1);
      // Across a restore, keys change writers.
      if (input.commit().holdsRestoredFiles()
          ? number < flushes.size()
          : forgetfulLater.contains(flush.writer())) {
        for (String location : flush.dataFiles()) {
          suspects.put(location, number);
        }
      }
      if (flush.basis() == null) {
        forgetfulLater.add(flush.writer());
      }
    }
    return suspects;
  }

  /** Returns a test for those among the branch's files, or nothing if there are none. */
  Optional<Predicate<DataFile>> inTable(TableMetadata table, Snapshot head) throws IOException {
    if (!input.deleteFiles().isEmpty()) {
      int specId = input.deleteFiles().get(0).specId();
      // The equality deletes of a partition do not reach files of other specs.
      return table.spec(specId).isUnpartitioned() ? Optional.empty() : ofOtherSpecs(head, specId);
    }
    if (!change.commitsAtBarriers() && !input.dataFiles().isEmpty()) {
      PartitionSpec spec = table.spec(input.dataFiles().get(0).specId());
      // Then an overwrite drops the old rows of its keys with their partitions.
      if (KeyRouting.determines(change.fieldIds(), spec)) {
        return ofOtherSpecs(head, spec.specId());
      }
    }
    Optional<Set<Snapshot>> foreign = foreignSnapshots(table);
    if (foreign.isEmpty()) {
      Set<String> candidates = search.candidates();
      return Optional.of(file -> candidates.contains(file.location()));
    }
    Set<String> added = new HashSet<>();
    for (Snapshot snapshot : foreign.get()) {
      SnapshotChanges.builderFor(input.open().table())
          .snapshot(snapshot)
          .executeWith(input.open().planningPool())
          .build()
          .addedDataFiles()
          .forEach(file -> added.add(file.location()));
    }
    return added.isEmpty()
        ? Optional.empty()
        : Optional.of(file -> added.contains(file.location()));
  }

  private Optional<Predicate<DataFile>> ofOtherSpecs(Snapshot head, int specId) {
    return head.dataManifests(input.open().table().io()).stream()
            .allMatch(manifest -> manifest.partitionSpecId() == specId)
        ? Optional.empty()
        : Optional.of(file -> file.specId() != specId);
  }

  /** Returns the other runs' snapshots that some index lacks, or nothing if that is not known. */
  private Optional<Set<Snapshot>> foreignSnapshots(TableMetadata table) {
    PendingCommit commit = input.commit();
    // A batch scheduler deals out keys in its own way, so an index may have been of other keys.
    if (commit.holdsRestoredFiles() || commit.id().checkpoint() == CommitId.END_OF_INPUT) {
      return Optional.empty();
    }
    Set<Basis> seen = new HashSet<>();
    Set<Snapshot> foreign = new HashSet<>();
    for (Flush flush : flushes) {
      Basis basis = flush.basis();
      if (basis == null) {
        return Optional.empty();
      }
      if (seen.add(basis)) {
        Optional<List<Snapshot>> history = basis.history(table, commit.branch());
        if (history.isEmpty()) {
          return Optional.empty();
        }
        foreign.addAll(history.get());
      }
    }
    String run = commit.id().run().toString();
    foreign.removeIf(snapshot -> run.equals(Basis.summaryOf(snapshot).get(SummaryKeys.RUN_ID)));
    return Optional.of(foreign);
  }
}
