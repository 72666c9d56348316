package dev.frazil.flink.sink.internal.shuffle;

import java.io.DataInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

/**
 * How many rows had each sort key. It travels between tasks and is never stored.
 *
 * @param exact whether every key is listed; otherwise a key also stands for those just before it
 */
record KeyWeights(NavigableMap<String, Double> weights, boolean exact) {
  static final KeyWeights NONE = new KeyWeights(new TreeMap<>(), true);

  /** Adds the parts up, and thins the sum out to evenly heavy steps if it has too many keys. */
  static KeyWeights merge(Collection<KeyWeights> parts, int maxKeys) {
    NavigableMap<String, Double> sum = new TreeMap<>();
    parts.forEach(part -> part.weights.forEach((key, rows) -> sum.merge(key, rows, Double::sum)));
    KeyWeights merged = new KeyWeights(sum, parts.stream().allMatch(KeyWeights::exact));
    return sum.size() <= maxKeys ? merged : merged.thinned(maxKeys);
  }

  double total() {
    return weights.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  private KeyWeights thinned(int steps) {
    double step = total() / steps;
    NavigableMap<String, Double> kept = new TreeMap<>();
    double carried = 0;
    for (Map.Entry<String, Double> entry : weights.entrySet()) {
      carried += entry.getValue();
      if (carried >= step) {
        kept.put(entry.getKey(), carried);
        carried = 0;
      }
    }
    if (carried > 0) {
      kept.put(weights.lastKey(), carried);
    }
    return new KeyWeights(kept, false);
  }

  byte[] toBytes() {
    try {
      DataOutputSerializer out = new DataOutputSerializer(1024);
      out.writeInt(weights.size());
      for (Map.Entry<String, Double> entry : weights.entrySet()) {
        out.writeUTF(entry.getKey());
        out.writeDouble(entry.getValue());
      }
      out.writeBoolean(exact);
      return out.getCopyOfBuffer();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static KeyWeights fromBytes(byte[] bytes) {
    try {
      DataInput in = new DataInputDeserializer(bytes);
      NavigableMap<String, Double> weights = new TreeMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        weights.put(in.readUTF(), in.readDouble());
      }
      return new KeyWeights(weights, in.readBoolean());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
