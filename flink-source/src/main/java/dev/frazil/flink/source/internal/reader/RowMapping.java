package dev.frazil.flink.source.internal.reader;

import dev.frazil.flink.source.internal.split.Change;
import java.io.Serializable;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;

/** Turns rows into what a source emits, before Flink has had to copy them. */
public interface RowMapping<T> extends Serializable {
  TypeInformation<T> producedType();

  /** Returns a mapper for one subtask. */
  Mapper<T> open(ClassLoader userCode);

  /** Emits rows as they are. */
  record None(TypeInformation<RowData> producedType) implements RowMapping<RowData> {
    public None(RowType type) {
      this(InternalTypeInfo.of(type));
    }

    @Override
    public Mapper<RowData> open(ClassLoader userCode) {
      return (row, change) -> row;
    }
  }

  /** Maps a row, which is valid only during the call, and is part of a change. */
  interface Mapper<T> {
    T map(RowData row, Change change);
  }
}
