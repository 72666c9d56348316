package dev.frazil.flink.sink.internal.shuffle;

import dev.frazil.engine.batch.Batch;
import dev.frazil.flink.internal.rows.BatchAppender;
import dev.frazil.flink.sink.internal.keys.KeyEncoder;
import dev.frazil.flink.sink.internal.keys.KeyRouting;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Applies a {@link KeyRouting} to single rows, by the same conversions as the writer's. */
final class KeyCode implements KeySelector<RowData, Integer> {
  private static final long serialVersionUID = 1L;

  private final RowType input;
  private final Schema columns;
  private final KeyRouting routing;
  private transient @Nullable Tools tools;

  private static final class Tools {
    final BatchAppender rows;
    final KeyEncoder encoder;
    final KeyRouting.Router router;
    final int[] code = new int[1];

    Tools(RowType input, Schema columns, KeyRouting routing) {
      rows = BatchAppender.projecting(input, new Batch(columns, 1));
      encoder = new KeyEncoder(columns, routing.fieldIds());
      router = routing.router(columns);
    }
  }

  KeyCode(RowType input, Schema table, KeyRouting routing) {
    this.input = input;
    this.columns = routing.columnsOf(table);
    this.routing = routing;
  }

  @Override
  public Integer getKey(RowData row) {
    if (tools == null) {
      tools = new Tools(input, columns, routing);
    }
    tools.rows.reset();
    try {
      tools.rows.append(row);
    } catch (IllegalArgumentException | ClassCastException e) {
      // Any writer refuses it, in full words.
      return 0;
    }
    Batch batch = tools.rows.batch();
    tools.router.route(batch, tools.encoder.encode(batch), tools.code);
    return tools.code[0];
  }
}
