package dev.frazil.flink.sink.internal.shuffle;

import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.MathUtils;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.transforms.Transform;
import org.jspecify.annotations.Nullable;

/**
 * Sends each partition to one writer. Buckets are dealt out in turn, since hashing a handful of
 * them would leave some writers idle; and where buckets are all there is and writers outnumber
 * them, each bucket gets a group of writers.
 */
final class PartitionHash extends ClusteringPartitioner<RowData> {
  private static final long serialVersionUID = 1L;
  private static final Pattern BUCKET = Pattern.compile("bucket\\[(\\d+)]");

  private final RowKeys.Definition definition;

  /** For each field its number of buckets, or 0 if it has another transform. */
  private final int[] buckets;

  private transient @Nullable RowKeys keys;

  PartitionHash(RowType input, PartitionSpec spec) {
    this.definition =
        new RowKeys.Definition(
            input,
            spec.schema(),
            spec.fields().stream()
                .filter(field -> !field.transform().isVoid())
                .map(field -> new RowKeys.Field(field.sourceId(), field.transform()))
                .toList());
    this.buckets =
        definition.fields().stream().mapToInt(field -> buckets(field.transform())).toArray();
  }

  private static int buckets(Transform<?, ?> transform) {
    Matcher matcher = BUCKET.matcher(transform.toString());
    return matcher.matches() ? Integer.parseInt(matcher.group(1)) : 0;
  }

  @Override
  int writerOf(RowData row, int writers) {
    if (keys == null) {
      keys = new RowKeys(definition);
    }
    @Nullable Object[] values = keys.of(row);
    int hash = 0;
    boolean onlyBuckets = true;
    long bucket = 0;
    long bucketCount = 1;
    for (int i = 0; i < values.length; i++) {
      if (buckets[i] == 0) {
        hash = 31 * hash + Objects.hashCode(values[i]);
        onlyBuckets = false;
      } else {
        bucket = bucket * buckets[i] + (values[i] instanceof Integer number ? number : 0);
        bucketCount = Math.min(bucketCount * buckets[i], writers);
      }
    }
    if (onlyBuckets && bucketCount < writers) {
      return ThreadLocalRandom.current()
          .nextInt(
              (int) (bucket * writers / bucketCount), (int) ((bucket + 1) * writers / bucketCount));
    }
    return Math.floorMod(MathUtils.murmurHash(hash) + bucket, writers);
  }

  @Override
  public String toString() {
    return "PARTITION_HASH";
  }
}
