package dev.frazil.flink.sink.internal.commit;

import static org.apache.flink.types.StringValue.readString;
import static org.apache.flink.types.StringValue.writeString;

import dev.frazil.flink.sink.internal.change.ChangeRows;
import dev.frazil.flink.sink.internal.upsert.KeyedChange;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The stored form of each kind of {@link TableChange}. */
final class TableChangeFormat {
  private static final byte APPEND = 0;
  private static final byte REPLACE_WRITTEN_PARTITIONS = 1;
  private static final byte REPLACE_MATCHING = 2;
  private static final byte KEYED = 3;
  private static final byte CHANGE_ROWS = 9;

  private TableChangeFormat() {}

  static void write(TableChange change, DataOutput out) throws IOException {
    if (change instanceof TableChange.Append) {
      out.writeByte(APPEND);
    } else if (change instanceof TableChange.ReplaceWrittenPartitions) {
      out.writeByte(REPLACE_WRITTEN_PARTITIONS);
    } else if (change instanceof TableChange.ReplaceMatching matching) {
      out.writeByte(REPLACE_MATCHING);
      writeString(matching.filterJson(), out);
    } else if (change instanceof KeyedChange keyed) {
      out.writeByte(KEYED);
      out.writeInt(keyed.fieldIds().size());
      for (int id : keyed.fieldIds()) {
        out.writeInt(id);
      }
      write(keyed.rest(), out);
    } else if (change instanceof ChangeRows rows) {
      out.writeByte(CHANGE_ROWS);
      rows.write(out);
    } else {
      throw new IllegalArgumentException("There is no stored form of " + change);
    }
  }

  static TableChange read(DataInput in) throws IOException {
    byte kind = in.readByte();
    return switch (kind) {
      case APPEND -> new TableChange.Append();
      case REPLACE_WRITTEN_PARTITIONS -> new TableChange.ReplaceWrittenPartitions();
      case REPLACE_MATCHING -> new TableChange.ReplaceMatching(readString(in));
      case KEYED -> new KeyedChange(readFieldIds(in), read(in));
      case CHANGE_ROWS -> ChangeRows.read(in);
      default -> throw new IOException("A pending commit is of the unknown kind " + kind);
    };
  }

  private static List<Integer> readFieldIds(DataInput in) throws IOException {
    List<Integer> ids = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      ids.add(in.readInt());
    }
    return ids;
  }
}
