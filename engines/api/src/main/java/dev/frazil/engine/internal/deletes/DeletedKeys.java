package dev.frazil.engine.internal.deletes;

import dev.frazil.engine.batch.Batch;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;

/**
 * The loaded equality delete files that compare the same fields. A key is held once however many
 * files have it, so a row costs one lookup. Its value names those files, as a node of a tree: each
 * node is its parent's files and one more, and keys with the same history share a node.
 */
final class DeletedKeys {
  private static final int ROOT = KeyTable.NONE;
  private static final int BYTES_PER_NODE = 3 * Integer.BYTES;
  private static final int BYTES_PER_FILE = 128;

  private final Set<Integer> fieldIds;
  private final DeleteMemory memory;
  private final KeyTable keys = new KeyTable(this::charge);
  private final Map<String, Integer> fileNumbers = new HashMap<>();
  private int lastFileNumber;
  private long loadedRecords;
  private long chargedBytes;

  private int[] parents = new int[1];
  private int[] files = new int[1];
  private int[] newestChildren = new int[1];
  private int nodeCount = 1;

  DeletedKeys(Set<Integer> fieldIds, DeleteMemory memory) {
    this.fieldIds = fieldIds;
    this.memory = memory;
  }

  boolean has(DeleteFile file) {
    return fileNumbers.containsKey(file.location());
  }

  /** Returns whether these files make up at least half of what is loaded. */
  boolean isMostlyNeededBy(List<DeleteFile> needed) {
    return 2 * needed.stream().filter(this::has).mapToLong(DeleteFile::recordCount).sum()
        >= loadedRecords;
  }

  void load(DeleteFile file, DeleteFileReads reads) throws IOException {
    int number = ++lastFileNumber;
    RowKey key = new RowKey(reads.projection(file), fieldIds);
    reads.forEachBatch(
        file,
        batch -> {
          for (int i = 0; i < batch.selectedCount(); i++) {
            key.load(batch, batch.selection()[i]);
            long entry = keys.entry(key);
            keys.setValue(entry, withFile(keys.value(entry), number));
          }
        });
    charge(BYTES_PER_FILE + file.location().length());
    fileNumbers.put(file.location(), number);
    loadedRecords += file.recordCount();
  }

  /** Returns what unselects the rows that any of these loaded files deletes. */
  Consumer<Batch> filter(List<DeleteFile> applying, Schema batchSchema) {
    BitSet numbers = new BitSet();
    applying.forEach(file -> numbers.set(fileNumbers.getOrDefault(file.location(), 0)));
    RowKey key = new RowKey(batchSchema, fieldIds);
    return batch -> unselect(batch, key, numbers);
  }

  void release() {
    charge(-chargedBytes);
  }

  private void unselect(Batch batch, RowKey key, BitSet applying) {
    int[] rows = batch.selection();
    int kept = 0;
    int lastNode = ROOT;
    boolean deleted = false;
    for (int i = 0; i < batch.selectedCount(); i++) {
      key.load(batch, rows[i]);
      int node = keys.get(key);
      if (node != lastNode) {
        lastNode = node;
        deleted = hasAny(node, applying);
      }
      if (!deleted) {
        rows[kept++] = rows[i];
      }
    }
    batch.setSelectedCount(kept);
  }

  private boolean hasAny(int node, BitSet fileSet) {
    for (int at = node; at != ROOT; at = parents[at]) {
      if (fileSet.get(files[at])) {
        return true;
      }
    }
    return false;
  }

  /** Files load one after another, so only a node's newest child can be of the present file. */
  private int withFile(int node, int file) {
    if (files[node] == file) {
      return node;
    }
    if (files[newestChildren[node]] != file) {
      if (nodeCount == parents.length) {
        int capacity = Math.addExact(nodeCount, 16 + nodeCount / 2);
        charge((long) BYTES_PER_NODE * (capacity - nodeCount));
        parents = Arrays.copyOf(parents, capacity);
        files = Arrays.copyOf(files, capacity);
        newestChildren = Arrays.copyOf(newestChildren, capacity);
      }
      parents[nodeCount] = node;
      files[nodeCount] = file;
      newestChildren[node] = nodeCount++;
    }
    return newestChildren[node];
  }

  private void charge(long bytes) {
    if (bytes > 0) {
      memory.take(bytes);
    } else {
      memory.release(-bytes);
    }
    chargedBytes += bytes;
  }
}
