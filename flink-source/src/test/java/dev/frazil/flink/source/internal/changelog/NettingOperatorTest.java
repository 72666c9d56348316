package dev.frazil.flink.source.internal.changelog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.frazil.flink.source.Warehouse;
import dev.frazil.flink.source.internal.reader.RowMapping;
import dev.frazil.flink.source.internal.split.Change;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.streaming.util.OperatorSnapshotUtil;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.typeutils.InternalSerializers;
import org.junit.jupiter.api.Test;

class NettingOperatorTest {
  private static final ChangeLayout BY_ID = new ChangeLayout(Warehouse.SCHEMA, 2, List.of(1));

  private static final class Subtask
      extends KeyedOneInputStreamOperatorTestHarness<Integer, RowChange, RowData> {
    Subtask(ChangeLayout layout) throws Exception {
      super(
          new NettingOperator<>("lake.db.t", layout, new RowMapping.None(layout.readType())),
          RowChange::bucket,
          Types.INT);
      setup(InternalSerializers.create(layout.readType()));
    }

    void send(long step, boolean removes, boolean netted, long id, String name) throws Exception {

      processElement(
          new ChangeEncoding(BY_ID)
              .open(getClass().getClassLoader())
              .map(
                  GenericRowData.of(id, StringData.fromString(name)),
                  new Change(step, removes, netted)),
          0);
    }

    long heldRows() {
      return ((NettingOperator<?>) getOperator()).heldRows();
    }

    List<String> emitted() {
      List<String> changes =
          extractOutputValues().stream()
              .map(row -> row.getRowKind().shortString() + row.getLong(0) + row.getString(1))
              .toList();
      getOutput().clear();
      return changes;
    }
  }

  @Test
  void rowsOfALaterStepWaitForASlowReadersEarlierOnes() throws Exception {
    try (Subtask subtask = new Subtask(BY_ID)) {
      subtask.open();
      subtask.processWatermark(0);
      subtask.send(3, true, false, 1, "b");
      subtask.send(2, false, true, 1, "b");
      subtask.send(1, false, false, 1, "a");
      assertThat(subtask.emitted()).containsExactly("+I1a");

      subtask.send(2, true, true, 1, "a");
      subtask.processWatermark(3);

      assertThat(subtask.emitted()).containsExactly("-U1a", "+U1b", "-D1b");
      assertThat(subtask.numKeyedStateEntries()).isZero();
      assertThatThrownBy(() -> subtask.send(3, false, false, 2, "late"))
          .hasMessageContaining("already emitted");
    }
  }

  @Test
  void aDrainedJobDoesNotEmitHalfOfARewrite() throws Exception {
    try (Subtask subtask = new Subtask(BY_ID)) {
      subtask.open();
      subtask.processWatermark(0);
      subtask.send(1, true, true, 1, "carried over");
      subtask.processWatermark(Long.MAX_VALUE);
      assertThat(subtask.emitted()).isEmpty();
    }
  }

  @Test
  void tooManyHeldRowsNameTheRemedy() {
    try (HeldMemory memory = new HeldMemory("lake.db.t", 1000L)) {
      memory.take(new byte[600]);
      memory.release(new byte[600]);
      memory.take(new byte[600]);
      assertThatThrownBy(() -> memory.take(new byte[600]))
          .hasMessageContainingAll("lake.db.t", "'rocksdb'");
    }
  }

  /**
   * The fixture holds the removal of (1, a), (2, b) and (3, c) in step 5, and is never rewritten.
   */
  @Test
  void stateOfVersion1IsReadButNotAsOtherColumns() throws Exception {
    String path = Path.of(getClass().getResource("/state/netting-v1.bin").toURI()).toString();
    OperatorSubtaskState state = OperatorSnapshotUtil.readStateHandle(path);
    try (Subtask subtask = new Subtask(BY_ID)) {
      subtask.initializeState(state);
      subtask.open();
      assertThat(subtask.heldRows()).isEqualTo(3);
      subtask.send(5, false, true, 1, "a");
      subtask.send(5, false, true, 2, "x");
      subtask.processWatermark(5);
      assertThat(subtask.emitted()).containsExactlyInAnyOrder("-U2b", "+U2x", "-D3c");
      assertThat(subtask.heldRows()).isZero();
    }
    try (Subtask subtask =
        new Subtask(new ChangeLayout(Warehouse.SCHEMA.select("id"), 1, List.of(1)))) {
      assertThatThrownBy(() -> subtask.initializeState(state))
          .hasMessageContaining("with other columns");
    }
  }
}
