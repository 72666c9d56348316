package dev.frazil.engine.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileLocationsTest {
  @ParameterizedTest
  @CsvSource({
    "s3://bucket/warehouse/db/events, true",
    "s3://bucket/db/events/, false",
    "s3://bucket/events, true",
    "file:/warehouse/db/events, false",
    "/warehouse/my db/events, true"
  })
  void layoutWithoutHadoopIsIcebergsOwn(String tableLocation, String partitionedPaths) {
    Map<String, String> properties =
        Map.of(
            "write.object-storage.enabled", "true",
            "write.object-storage.partitioned-paths", partitionedPaths,
            "write.data.path", "s3://elsewhere/data/");
    Schema schema = new Schema(Types.NestedField.required(1, "kind", Types.StringType.get()));
    PartitionSpec spec = PartitionSpec.builderFor(schema).identity("kind").build();
    PartitionTuple partition = new PartitionTuple(1);
    partition.set(0, "a/b");

    LocationProvider actual = new FileLocations.OutsideLayout(tableLocation, properties);

    LocationProvider expected = LocationProviders.locationsFor(tableLocation, properties);
    assertThat(actual.newDataLocation("f.parquet"))
        .isEqualTo(expected.newDataLocation("f.parquet"));
    assertThat(actual.newDataLocation(spec, partition, "f.parquet"))
        .isEqualTo(expected.newDataLocation(spec, partition, "f.parquet"));
  }
}
