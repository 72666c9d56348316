package dev.frazil.flink.sink.internal.keys;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A reusable list of keys. Each is a hash and some bytes, and two keys are equal exactly when both
 * parts are. A key that is one number has no bytes, since its hash loses nothing.
 */
public final class Keys {
  private long[] hashes = new long[16];
  private int[] bounds = new int[17];
  private byte[] bytes = new byte[0];
  private int count;

  public int count() {
    return count;
  }

  public long hash(int key) {
    return hashes[key];
  }

  byte[] bytes() {
    return bytes;
  }

  int start(int key) {
    return bounds[key];
  }

  public int length(int key) {
    return bounds[key + 1] - bounds[key];
  }

  public void clear() {
    count = 0;
  }

  void add(long hash) {
    if (count == hashes.length) {
      reserve(2 * count);
    }
    hashes[count] = hash;
    bounds[count + 1] = bounds[count];
    count++;
  }

  void add(long hash, byte[] from, int start, int length) {
    add(hash);
    int at = bounds[count];
    bounds[count] = Math.addExact(at, length);
    if (bounds[count] > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(bounds[count], 2 * bytes.length));
    }
    System.arraycopy(from, start, bytes, at, length);
  }

  public void add(Keys other, int key) {
    if (other.length(key) == 0) {
      add(other.hash(key));
    } else {
      add(other.hash(key), other.bytes, other.start(key), other.length(key));
    }
  }

  private void reserve(int keys) {
    hashes = Arrays.copyOf(hashes, keys);
    bounds = Arrays.copyOf(bounds, keys + 1);
  }

  public int storedBytes() {
    int total = bounds[count];
    return 2 * Integer.BYTES
        + count * Long.BYTES
        + (total == 0 ? 0 : count * Integer.BYTES + total);
  }

  /** Writes the form that staged files hold. */
  public void store(ByteBuffer out) {
    int total = bounds[count];
    out.putInt(count).putInt(total).asLongBuffer().put(hashes, 0, count);
    out.position(out.position() + count * Long.BYTES);
    if (total > 0) {
      out.asIntBuffer().put(bounds, 1, count);
      out.position(out.position() + count * Integer.BYTES).put(bytes, 0, total);
    }
  }

  public void load(ByteBuffer in) {
    count = in.getInt();
    int total = in.getInt();
    if (count > hashes.length) {
      reserve(count);
    }
    in.asLongBuffer().get(hashes, 0, count);
    in.position(in.position() + count * Long.BYTES);
    if (total == 0) {
      Arrays.fill(bounds, 0, count + 1, 0);
      return;
    }
    if (total > bytes.length) {
      bytes = new byte[total];
    }
    in.asIntBuffer().get(bounds, 1, count);
    in.position(in.position() + count * Integer.BYTES).get(bytes, 0, total);
  }
}
