package dev.frazil.benchmarks.flink;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.frazil.benchmarks.checksum.Checksum;
import dev.frazil.benchmarks.checksum.RowHash;
import java.io.Serializable;
import java.util.HexFormat;

/**
 * An endless, numbered stream of upserts. The first ones insert each key once, and the rest update
 * keys drawn uniformly. The keys themselves are random longs, so no file's bounds rule one out.
 *
 * @param keys how many there are; a multiple of the parallelism
 */
public record UpsertEvents(int keys) implements Serializable {
  private static final int LANES = FlinkWorker.PARALLELISM;

  /** An event and its key are in the same lane, which one subtask sends in order. */
  private int keyOf(long event) {
    return (int)
        (event < keys
            ? event
            : Math.floorMod(mix(~event), (long) keys / LANES) * LANES + event % LANES);
  }

  long id(long event) {
    return mix(keyOf(event));
  }

  static long amount(long event) {
    return mix(event) >>> 44;
  }

  static byte[] note(long event) {
    return HexFormat.of().toHexDigits(mix(mix(event))).getBytes(US_ASCII);
  }

  /** Returns what a table must hold after so many events, which are at least the inserts. */
  public Checksum checksumAfter(long events) {
    long[] lastEvent = new long[keys];
    for (long event = 0; event < events; event++) {
      lastEvent[keyOf(event)] = event;
    }
    long sum = 0;
    for (long event : lastEvent) {
      long hash = RowHash.add(RowHash.add(RowHash.SEED, id(event)), event);
      byte[] note = note(event);
      sum += RowHash.finish(RowHash.add(RowHash.add(hash, amount(event)), note, 0, note.length));
    }
    return new Checksum(keys, sum);
  }

  /** SplitMix64's finalizer, which is one to one. */
  private static long mix(long value) {
    long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    return mixed ^ (mixed >>> 31);
  }
}
