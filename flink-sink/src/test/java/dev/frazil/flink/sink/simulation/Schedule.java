package dev.frazil.flink.sink.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.flink.CatalogLoader;
import dev.frazil.flink.TableLoader;
import dev.frazil.flink.internal.options.Options;
import dev.frazil.flink.internal.tables.TableAccess;
import dev.frazil.flink.sink.internal.table.SinkTarget;
import dev.frazil.flink.sink.internal.table.TableIdentity;
import dev.frazil.flink.sink.simulation.Attempt.Checkpoint;
import dev.frazil.flink.sink.testing.Lake;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.apache.flink.configuration.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/** One seeded life of an ingest job, after which every row must be in the table once. */
final class Schedule implements AutoCloseable {
  private static final int STEPS = 14;

  /** What happens around the job. Repeats make an event more likely. */
  private static final List<Event> EVENTS =
      List.of(
          Event.BARRIER,
          Event.BARRIER,
          Event.BARRIER,
          Event.COMPLETE,
          Event.COMPLETE_UNANNOUNCED,
          Event.CHECKPOINT,
          Event.ABORT,
          Event.CRASH,
          Event.NEW_JOB,
          Event.ZOMBIE,
          Event.LATE_COMMIT,
          Event.FOREIGN_COMMIT,
          Event.EXPIRY);

  enum Event {
    BARRIER,
    COMPLETE,
    COMPLETE_UNANNOUNCED,
    CHECKPOINT,
    ABORT,
    CRASH,
    NEW_JOB,
    ZOMBIE,
    LATE_COMMIT,
    FOREIGN_COMMIT,
    EXPIRY
  }

  /** What happens to one of the sink's commit requests. */
  enum Fault {
    LOST_REPLY,
    LOST_REPLY_THEN_EXPIRY,
    HELD,
    OVERTAKEN_BY_HELD,
    OVERTAKEN_BY_FOREIGN,
    CONFLICTS_WITH_ITS_RESEND,
    CRASH_BEFORE,
    CRASH_AFTER
  }

  private static final class Crash extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final long seed;
  private final SplittableRandom random;
  private final SimulatedTable table;
  private final SinkTarget target;
  private final List<Enum<?>> trace = new ArrayList<>();
  private final List<BooleanSupplier> held = new ArrayList<>();
  private final List<Checkpoint> underWay = new ArrayList<>();
  private Checkpoint completed;
  private long lastCheckpointId;
  private boolean faulty = true;
  private Attempt attempt;
  private Attempt zombie;
  private long zombieKnowsUpTo;

  Schedule(long seed, UnaryOperator<TableMetadata> tampering) throws IOException {
    this.seed = seed;
    this.random = new SplittableRandom(seed);
    this.table = new SimulatedTable(random.nextBoolean(), tampering, this::send);
    TableLoader loader =
        TableLoader.fromCatalog(
            CatalogLoader.of("simulated", Map.of("catalog-impl", SimulatedCatalog.class.getName())),
            TableIdentifier.of("db", table.name()));
    this.target =
        new SinkTarget(
            TableAccess.of(loader, Options.of(Map.of(), new Configuration()), null),
            TableIdentity.of(table.direct()),
            null);
    this.completed = Checkpoint.none(target);
  }

  List<Enum<?>> trace() {
    return trace;
  }

  void run() throws IOException {
    restart();
    for (int step = 0; step < STEPS; step++) {
      happen(EVENTS.get(random.nextInt(EVENTS.size())));
    }
    faulty = false;
    happen(Event.CHECKPOINT);
    happen(Event.LATE_COMMIT);
    verify();
  }

  private void happen(Event event) throws IOException {
    trace.add(event);
    switch (event) {
      case BARRIER -> barrier();
      case COMPLETE -> complete(true);
      case COMPLETE_UNANNOUNCED -> complete(false);
      case CHECKPOINT -> {
        underWay.clear();
        barrier();
        complete(true);
      }
      case ABORT -> underWay.removeIf(checkpoint -> random.nextBoolean());
      case CRASH -> restart();
      case NEW_JOB -> {
        // A new job uses the numbers of the old one's unfinished checkpoints again.
        lastCheckpointId = completed.id();
        restart();
      }
      case ZOMBIE -> {
        if (zombie != null) {
          commits(zombie, zombieKnowsUpTo);
        }
      }
      case LATE_COMMIT -> deliverHeld();
      case FOREIGN_COMMIT -> table.direct().newFastAppend().commit();
      case EXPIRY -> expire();
    }
  }

  private void barrier() throws IOException {
    underWay.add(attempt.writeAndCheckpoint(++lastCheckpointId, random.nextInt(4)));
  }

  private void complete(boolean announced) throws IOException {
    if (!underWay.isEmpty()) {
      completed = underWay.get(random.nextInt(underWay.size()));
      underWay.removeIf(checkpoint -> checkpoint.id() <= completed.id());
      if (announced && !commits(attempt, completed.id())) {
        restart();
      }
    }
  }

  /** The old attempt's committer lives on for a while, as one cut off from Flink would. */
  private void restart() throws IOException {
    underWay.clear();
    do {
      if (zombie != null) {
        zombie.close();
      }
      zombie = attempt;
      zombieKnowsUpTo = completed.id();
      attempt = new Attempt(target, completed, 1 + random.nextInt(3));
    } while (!commits(attempt, completed.id()));
  }

  /** Any failure but an injected one is the sink's own, and fails the schedule. */
  private static boolean commits(Attempt committer, long checkpoint) throws IOException {
    try {
      committer.commitUpTo(checkpoint);
      return true;
    } catch (Crash | CommitStateUnknownException | CommitFailedException e) {
      return false;
    }
  }

  private void send(BooleanSupplier commit) {
    if (!faulty || random.nextBoolean()) {
      SimulatedTable.deliver(commit);
      return;
    }
    Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
    trace.add(fault);
    switch (fault) {
      case LOST_REPLY, LOST_REPLY_THEN_EXPIRY -> {
        commit.getAsBoolean();
        if (fault == Fault.LOST_REPLY_THEN_EXPIRY) {
          expire();
        }
        throw new CommitStateUnknownException(new Crash());
      }
      case HELD -> {
        held.add(commit);
        throw new CommitStateUnknownException(new Crash());
      }
      case OVERTAKEN_BY_HELD -> deliverHeld();
      case OVERTAKEN_BY_FOREIGN -> table.direct().newFastAppend().commit();
      case CONFLICTS_WITH_ITS_RESEND -> commit.getAsBoolean();
      case CRASH_BEFORE -> throw new Crash();
      case CRASH_AFTER -> {
        commit.getAsBoolean();
        throw new Crash();
      }
    }
    SimulatedTable.deliver(commit);
  }

  private void deliverHeld() {
    held.forEach(BooleanSupplier::getAsBoolean);
    held.clear();
  }

  /** Leaves none of the sink's snapshots. */
  private void expire() {
    Table direct = table.direct();
    direct.newFastAppend().commit();
    direct
        .expireSnapshots()
        .expireOlderThan(Long.MAX_VALUE)
        .retainLast(1)
        .cleanExpiredFiles(false)
        .commit();
  }

  private void verify() {
    Table direct = table.direct();
    List<Long> ids = new ArrayList<>();
    for (DataFile file : Lake.files(direct)) {
      assertThat(direct.io().newInputFile(file.location()).exists()).isTrue();
      long first = Conversions.fromByteBuffer(Types.LongType.get(), file.lowerBounds().get(1));
      ids.addAll(Lake.range(first, first + file.recordCount() - 1));
    }
    List<Long> expected = Lake.range(1, completed.nextRow() - 1);
    assertThat(ids.stream().sorted().toList()).as("the table's ids").isEqualTo(expected);
    // Reading the files costs more than all the rest, so only some schedules do.
    if (seed % 16 == 0) {
      assertThat(Lake.ids(direct)).as("the ids in the files").isEqualTo(expected);
    }
  }

  @Override
  public void close() {
    for (Attempt open : new Attempt[] {attempt, zombie}) {
      if (open != null) {
        open.close();
      }
    }
    table.close();
  }
}
