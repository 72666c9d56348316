package dev.frazil.flink.source.internal.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.frazil.flink.StartingStrategy;
import dev.frazil.flink.source.FrazilSource;
import dev.frazil.flink.source.Warehouse;
import dev.frazil.flink.source.internal.scan.ScanSpec;
import dev.frazil.flink.source.internal.split.Change;
import dev.frazil.flink.source.internal.split.ScanSplit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plans tables whose files exist in metadata only. */
class PlannerTest {
  @RegisterExtension final Warehouse warehouse = new Warehouse();
  private Table table;

  @BeforeEach
  void createTable() {
    table = warehouse.create("t");
  }

  private DataFiles.Builder describe(String name) {
    return DataFiles.builder(table.spec())
        .withPath(name)
        .withFormat(FileFormat.PARQUET)
        .withRecordCount(1)
        .withFileSizeInBytes(100);
  }

  private long append(String... names) {
    AppendFiles append = table.newFastAppend();
    Stream.of(names).map(name -> describe(name).build()).forEach(append::appendFile);
    append.commit();
    Snapshot snapshot = table.currentSnapshot();
    await()
        .pollInterval(Duration.ofMillis(1))
        .until(() -> System.currentTimeMillis() > snapshot.timestampMillis());
    return snapshot.snapshotId();
  }

  private Planner planner(FrazilSource.Builder source) {
    return new Planner(Warehouse.spec(source), Progress.UNSTARTED, 1);
  }

  private FrazilSource.Builder stream() {
    return warehouse.source("t").streaming(true);
  }

  private static List<String> files(Page page) {
    return page.splits().stream()
        .flatMap(split -> split.tasks().stream())
        .map(task -> task.file().location())
        .sorted()
        .toList();
  }

  /** Returns the files that are planned before the next wait, or the end. */
  private static String look(Planner planner) {
    List<String> files = new ArrayList<>();
    Page page;
    do {
      page = planner.nextPage();
      files.addAll(files(page));
    } while (!page.caughtUp() && !page.progress().isDone());
    return String.join("", files);
  }

  private String lookOnce(FrazilSource.Builder source) {
    try (Planner planner = planner(source)) {
      return look(planner);
    }
  }

  @Test
  void aRestoreAfterEveryPageStillPlansEachFileOnce() {
    List<String> written = new ArrayList<>();
    for (int manifest = 0; manifest < 7; manifest++) {
      String prefix = manifest + "-";
      List<String> names = IntStream.range(0, 650).mapToObj(file -> prefix + file).toList();
      append(names.toArray(String[]::new));
      written.addAll(names);
    }
    ScanSpec spec = Warehouse.spec(warehouse.source("t"));

    List<String> planned = new ArrayList<>();
    for (Progress progress = Progress.UNSTARTED; !progress.isDone(); ) {
      try (Planner planner = new Planner(spec, progress, 1)) {
        Page page = planner.nextPage();
        assertThat(files(page)).hasSizeLessThanOrEqualTo(Planner.FILES_PER_PAGE);
        assertThat(page.progress().nextPositions()).hasSizeLessThanOrEqualTo(7);
        planned.addAll(files(page));
        progress = page.progress();
      }
      append("late-" + planned.size());
    }

    assertThat(planned.stream().sorted().toList()).isEqualTo(written.stream().sorted().toList());
  }

  @Test
  void oneLargeFileIsCutAtRowGroupsSoThatEveryReaderHasWork() {
    long rowGroup = 10 << 20;
    table
        .newAppend()
        .appendFile(
            describe("large")
                .withFileSizeInBytes(4 * rowGroup)
                .withSplitOffsets(List.of(4L, rowGroup, 2 * rowGroup, 3 * rowGroup))
                .build())
        .commit();

    try (Planner planner =
        new Planner(Warehouse.spec(warehouse.source("t")), Progress.UNSTARTED, 2)) {
      planner.nextPage();
      assertThat(planner.nextPage().splits())
          .flatMap(ScanSplit::tasks)
          .map(task -> List.of(task.startByte(), task.startByte() + task.lengthBytes()))
          .containsExactly(List.of(0L, 2 * rowGroup), List.of(2 * rowGroup, 4 * rowGroup));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "TABLE_SCAN_THEN_INCREMENTAL, abc",
    "INCREMENTAL_FROM_EARLIEST_SNAPSHOT, abc",
    "INCREMENTAL_FROM_LATEST_SNAPSHOT, c",
    "INCREMENTAL_FROM_LATEST_SNAPSHOT_EXCLUSIVE, ''"
  })
  void aStrategyChoosesTheFirstFiles(StartingStrategy strategy, String first) {
    append("a");
    append("b");
    append("c");
    try (Planner planner = planner(stream().streamingStartingStrategy(strategy))) {
      assertThat(look(planner)).isEqualTo(first);
      append("e");
      append("d");
      assertThat(look(planner)).isEqualTo("ed");
      assertThat(look(planner)).isEmpty();
    }
  }

  @Test
  void aStreamStartsAtANamedSnapshotOrTime() {
    append("a");
    long second = append("b");
    append("c");

    assertThat(lookOnce(stream().startSnapshotId(second))).isEqualTo("c");
    assertThat(
            lookOnce(
                stream()
                    .startSnapshotId(second)
                    .streamingStartingStrategy(StartingStrategy.INCREMENTAL_FROM_SNAPSHOT_ID)))
        .isEqualTo("bc");
    assertThat(lookOnce(stream().startSnapshotTimestamp(table.snapshot(second).timestampMillis())))
        .isEqualTo("bc");
    assertThat(lookOnce(stream().startSnapshotTimestamp(Long.MAX_VALUE))).isEmpty();
  }

  @Test
  void aStreamOfAnEmptyTableMissesNoCommit() {
    try (Planner planner = planner(stream().set("max-planning-snapshot-count", "2"))) {
      assertThat(look(planner)).isEmpty();
      append("a");
      append("b");
      append("c");
      assertThat(look(planner)).isEqualTo("ab");
      assertThat(look(planner)).isEqualTo("c");
    }
  }

  @Test
  void aBranchIsReadAndFollowedInsteadOfMain() {
    long first = append("a");
    table.manageSnapshots().createBranch("dev", first).commit();
    table.newAppend().appendFile(describe("b").build()).toBranch("dev").commit();
    append("c");

    assertThat(lookOnce(warehouse.source("t").branch("dev"))).isEqualTo("ab");
    assertThat(lookOnce(stream().branch("dev"))).isEqualTo("b");
  }

  @Test
  void aBoundedReadTakesTheAppendsBetweenTwoSnapshots() {
    long first = append("a");
    append("b");
    long third = append("c");
    append("d");

    assertThat(lookOnce(warehouse.source("t").startSnapshotId(first).endSnapshotId(third)))
        .isEqualTo("bc");
    assertThat(lookOnce(warehouse.source("t").startSnapshotId(first))).isEqualTo("bcd");
    assertThat(lookOnce(warehouse.source("t").endSnapshotId(third))).isEqualTo("abc");
    assertThat(lookOnce(warehouse.source("t").startSnapshotId(third).endSnapshotId(third)))
        .isEmpty();
    assertThat(
            lookOnce(warehouse.source("t").asOfTimestamp(table.snapshot(third).timestampMillis())))
        .isEqualTo("abc");
  }

  @Test
  void tagsStandForSnapshotsAndAnIdWinsOverATagOverABranch() {
    long first = append("a");
    long second = append("b");
    long third = append("c");
    append("d");
    table
        .manageSnapshots()
        .createTag("one", first)
        .createTag("two", second)
        .createBranch("dev", third)
        .commit();

    assertThat(lookOnce(warehouse.source("t").startTag("one").endTag("two"))).isEqualTo("b");
    assertThat(lookOnce(stream().startTag("two"))).isEqualTo("cd");
    assertThat(lookOnce(warehouse.source("t").branch("dev").tag("two"))).isEqualTo("ab");
    assertThat(lookOnce(warehouse.source("t").branch("dev").tag("two").useSnapshotId(first)))
        .isEqualTo("a");
  }

  @Test
  void theOpenCostAndTheLookbackDecideWhatSharesASplit() {
    AppendFiles append = table.newFastAppend();
    for (int bytes : new int[] {600, 700, 400, 300}) {
      append.appendFile(describe("f" + bytes).withFileSizeInBytes(bytes).build());
    }
    append.commit();
    FrazilSource.Builder source = warehouse.source("t").splitSize(1000).splitOpenFileCost(0);

    assertThat(Planner.countSplits(Warehouse.spec(source), 9)).isEqualTo(2);
    assertThat(Planner.countSplits(Warehouse.spec(source.splitLookback(1)), 9)).isEqualTo(3);
    assertThat(Planner.countSplits(Warehouse.spec(source.splitOpenFileCost(501)), 9)).isEqualTo(4);
  }

  @Test
  void aChangelogHoldsNoRowsBackThatNothingCanCancel() {
    long first = append("a", "b");
    table.newReplacePartitions().addFile(describe("c").build()).commit();
    table.newDelete().deleteFile("c").commit();
    table.newReplacePartitions().addFile(describe("d").build()).commit();

    List<Change> changes = new ArrayList<>();
    try (Planner planner =
        new Planner(
            Warehouse.streamSpec(stream().changelog().startSnapshotId(first)),
            Progress.UNSTARTED,
            1)) {
      Page page;
      do {
        page = planner.nextPage();
        page.splits().forEach(split -> changes.add(split.change()));
      } while (!page.caughtUp());
    }

    assertThat(changes.stream().distinct())
        .containsExactly(
            new Change(1, true, true),
            new Change(1, false, true),
            new Change(2, true, false),
            new Change(3, false, false));
  }

  @Test
  void aSnapshotThatExpiresWhileItWaitsInTheBacklogIsNamed() {
    long first = append("a");
    long lost = append("b");
    long oldest = append("c");

    try (Planner planner = planner(stream().startSnapshotId(first))) {
      planner.nextPage();
      assertThat(planner.nextPage().progress().snapshotId()).isEqualTo(lost);
      table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

      assertThatThrownBy(planner::nextPage).isNotInstanceOf(HistoryException.class);
      assertThatThrownBy(planner::nextPage)
          .hasMessageContainingAll(
              "snapshot " + lost + " has expired", "oldest one left is " + oldest, "To go on");
    }
  }

  @Test
  void compactionIsPassedOverButAnOverwriteOnlyOnRequest() {
    long first = append("a", "b");
    table.newRewrite().deleteFile(describe("a").build()).addFile(describe("r").build()).commit();
    table.newOverwrite().deleteFile(describe("b").build()).addFile(describe("o").build()).commit();
    long overwrite = table.currentSnapshot().snapshotId();
    append("c");

    assertThatThrownBy(() -> lookOnce(stream().startSnapshotId(first)))
        .hasMessageContainingAll(
            "snapshot " + overwrite, "'overwrite'", "'frazil.scan.changes'='appends-only'");
    assertThat(lookOnce(stream().startSnapshotId(first).set("frazil.scan.changes", "appends-only")))
        .isEqualTo("c");
  }

  @Test
  void anExpiredSnapshotThatWasNotReadStopsTheStream() {
    append("a");
    try (Planner planner = planner(stream())) {
      assertThat(look(planner)).isEqualTo("a");
      append("b");
      table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
      assertThat(look(planner)).isEqualTo("b");

      long lost = append("c");
      long oldest = append("d");
      table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
      assertThatThrownBy(() -> look(planner))
          .hasMessageContainingAll(
              "snapshot " + lost + " has expired",
              "oldest one left is " + oldest,
              "start-snapshot-id");
    }
  }

  @Test
  void aRollbackPastWhatWasReadStopsTheStream() {
    long first = append("a");
    append("b");
    try (Planner planner = planner(stream())) {
      assertThat(look(planner)).isEqualTo("b");
      table.manageSnapshots().rollbackTo(first).commit();
      append("c");
      assertThatThrownBy(() -> look(planner)).hasMessageContaining("rolled back");
    }
  }
}
