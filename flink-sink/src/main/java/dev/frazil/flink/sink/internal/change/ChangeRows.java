package dev.frazil.flink.sink.internal.change;

import static org.apache.flink.types.StringValue.readString;
import static org.apache.flink.types.StringValue.writeString;

import dev.frazil.flink.sink.internal.commit.CommitInput;
import dev.frazil.flink.sink.internal.commit.Landing;
import dev.frazil.flink.sink.internal.commit.TableChange;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/**
 * A DELETE or an UPDATE. Its attachments name the old rows, and its data files hold the new ones.
 *
 * @param snapshotId the snapshot that the statement has read
 * @param setsKey whether an UPDATE sets a column of the primary key
 */
public record ChangeRows(
    ChangeRules rules,
    long snapshotId,
    ReadFilter filter,
    boolean setsKey,
    CarriedColumns carried,
    FileEngines engines)
    implements TableChange {
  @Override
  public Landing begin(CommitInput input) throws IOException {
    return new RowChangeLanding(this, input);
  }

  public void write(DataOutput out) throws IOException {
    out.writeBoolean(rules.statement() == ChangeRules.Statement.UPDATE);
    out.writeBoolean(rules.serializable());
    out.writeBoolean(rules.copyOnWrite());
    out.writeLong(snapshotId);
    out.writeInt(filter.schemaId());
    writeString(filter.json(), out);
    out.writeBoolean(setsKey);
    out.writeInt(carried.timeSteps().size());
    for (Map.Entry<Integer, Long> step : new TreeMap<>(carried.timeSteps()).entrySet()) {
      out.writeInt(step.getKey());
      out.writeLong(step.getValue());
    }
    writeString(engines.scan(), out);
    writeString(engines.write(), out);
    out.writeLong(engines.memoryBudgetBytes());
  }

  public static ChangeRows read(DataInput in) throws IOException {
    return new ChangeRows(
        new ChangeRules(
            in.readBoolean() ? ChangeRules.Statement.UPDATE : ChangeRules.Statement.DELETE,
            in.readBoolean(),
            in.readBoolean()),
        in.readLong(),
        new ReadFilter(in.readInt(), readString(in)),
        in.readBoolean(),
        readCarried(in),
        new FileEngines(readString(in), readString(in), in.readLong()));
  }

  private static CarriedColumns readCarried(DataInput in) throws IOException {
    Map<Integer, Long> steps = new TreeMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      steps.put(in.readInt(), in.readLong());
    }
    return new CarriedColumns(steps);
  }
}
