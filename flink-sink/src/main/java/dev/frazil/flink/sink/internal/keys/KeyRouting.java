package dev.frazil.flink.sink.internal.keys;

import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.write.PartitionSplit;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.util.MathUtils;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * What sends all changes of a key to one writer. The shuffle applies it to rows, and a writer to
 * the table, to find its own keys there.
 *
 * @param byPartition a spec that the key determines, if rows go by it and not by the key itself
 */
public record KeyRouting(List<Integer> fieldIds, @Nullable PartitionSpec byPartition)
    implements Serializable {

  /** Codes lie below this power of two, so that a writer can list its own. */
  public static final int CODES = 1 << 18;

  /** Gives each selected row of a batch the number from which Flink takes its key group. */
  public interface Router {
    void route(Batch batch, Keys keys, int[] codesByRow);
  }

  /** Returns whether all rows of one key are in one partition. */
  public static boolean determines(List<Integer> fieldIds, PartitionSpec spec) {
    return spec.fields().stream()
        .allMatch(field -> field.transform().isVoid() || fieldIds.contains(field.sourceId()));
  }

  public Schema columnsOf(Schema table) {
    return TypeUtil.select(table, Set.copyOf(fieldIds));
  }

  public Router router(Schema columns) {
    if (byPartition == null) {
      return (batch, keys, codes) -> {
        for (int key = 0; key < keys.count(); key++) {
          codes[batch.selection()[key]] = (int) keys.hash(key) & (CODES - 1);
        }
      };
    }
    PartitionSplit split = new PartitionSplit(columns, byPartition);
    return (batch, keys, codes) -> {
      for (int group = split.split(batch) - 1; group >= 0; group--) {
        int code = codeOf(split.partition(group));
        for (int index = split.start(group); index < split.end(group); index++) {
          codes[split.rows()[index]] = code;
        }
      }
    };
  }

  private static int codeOf(StructLike partition) {
    int code = 0;
    for (int field = 0; field < partition.size(); field++) {
      Object value = partition.get(field, Object.class);
      // The column may have been widened since the job was built.
      code =
          31 * code
              + (value instanceof Integer number
                  ? Long.hashCode(number.longValue())
                  : Objects.hashCode(value));
    }
    return MathUtils.bitMix(code) & (CODES - 1);
  }
}
