package dev.frazil.flink.sink.internal.change;

import dev.frazil.engine.batch.Batch;
import dev.frazil.flink.sink.internal.commit.StagedFile;
import dev.frazil.flink.sink.internal.commit.StateFormat;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.types.StringValue;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Rows by data file and position. Writers stage them, and the committer gathers them. */
final class RowPositions {
  private static final int VERSION = 1;

  private final Map<String, RoaringBitmap> byFile = new TreeMap<>();

  /** Returns a file's positions, to read or to add to. */
  RoaringBitmap in(String location) {
    return byFile.computeIfAbsent(location, key -> new RoaringBitmap());
  }

  Set<String> files() {
    return byFile.keySet();
  }

  long count() {
    return byFile.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum();
  }

  boolean contains(DataFile file, long position) {
    return holds(byFile.get(file.location()), position);
  }

  private static boolean holds(@Nullable RoaringBitmap positions, long position) {
    return positions != null && position <= Integer.MAX_VALUE && positions.contains((int) position);
  }

  /** Narrows a batch's selection to the rows that are among these, or to those that are not. */
  void select(DataFile file, Batch batch, boolean among) {
    RoaringBitmap positions = byFile.get(file.location());
    int[] selection = batch.selection();
    int kept = 0;
    for (int index = 0; index < batch.selectedCount(); index++) {
      if (holds(positions, batch.position(selection[index])) == among) {
        selection[kept++] = selection[index];
      }
    }
    batch.setSelectedCount(kept);
  }

  StagedFile stage(FileIO io, String location) throws IOException {
    PositionOutputStream stream = io.newOutputFile(location).createOrOverwrite();
    try (DataOutputStream out = new DataOutputStream(new BufferedOutputStream(stream))) {
      write(out);
      out.flush();
      return new StagedFile(location, stream.getPos());
    }
  }

  static RowPositions gather(FileIO io, List<StagedFile> files) throws IOException {
    RowPositions all = new RowPositions();
    for (StagedFile file : files) {
      try (DataInputStream in =
          new DataInputStream(new BufferedInputStream(file.in(io).newStream()))) {
        all.addFrom(in);
      }
    }
    return all;
  }

  void write(DataOutput out) throws IOException {
    out.writeInt(VERSION);
    out.writeInt(byFile.size());
    for (Map.Entry<String, RoaringBitmap> file : byFile.entrySet()) {
      StringValue.writeString(file.getKey(), out);
      file.getValue().runOptimize();
      file.getValue().serialize(out);
    }
  }

  void addFrom(DataInput in) throws IOException {
    StateFormat.checkVersion("list of changed rows", in.readInt(), VERSION);
    for (int left = in.readInt(); left > 0; left--) {
      String location = StringValue.readString(in);
      RoaringBitmap positions = new RoaringBitmap();
      positions.deserialize(in);
      in(location).or(positions);
    }
  }
}
