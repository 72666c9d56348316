package dev.frazil.arrow.internal.scan;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.arrow.internal.scan.TaskShares.Share;
import dev.frazil.engine.batch.Batch;
import dev.frazil.engine.internal.scan.ScanRequest;
import dev.frazil.testing.data.TempTables;
import java.nio.file.Path;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskSharesTest {
  private static final Schema SCHEMA = new Schema(required(1, "id", Types.LongType.get()));

  @TempDir Path folder;

  /** The file has a million rows, and is never opened. */
  @ParameterizedTest
  @CsvSource({
    "/data/a.parquet, auto, 800000, 900000",
    "/data/a.parquet, auto, 800001,",
    "s3://bucket/a.parquet, auto, 500000, 750000",
    "s3://bucket/a.parquet, auto, 500001,",
    "/data/a.parquet, iceberg, 1,",
    "/data/a.avro, auto, 1,",
  })
  void halfOfTheRowsLeftAreTakenOverWhereThatPays(
      String location, String engine, long rowsRead, Long takenFrom) {
    ScanRequest request =
        ScanRequest.ofAllRows(TempTables.create(folder, SCHEMA), SCHEMA, engine, 1);
    TaskShares shares = new TaskShares(request, 2, Long.MAX_VALUE);
    Batch last = new Batch(SCHEMA, 1);
    last.setFirstPosition(rowsRead - 1);
    last.setRowCount(1);
    assertThat(shares.trim(shares.all(task(location)), last)).isTrue();

    Share taken = shares.takeOver();

    assertThat(taken == null ? null : Long.valueOf(taken.start)).isEqualTo(takenFrom);
  }

  private static FileScanTask task(String location) {
    return new BaseFileScanTask(
        DataFiles.builder(PartitionSpec.unpartitioned())
            .withPath(location)
            .withFileSizeInBytes(1 << 20)
            .withRecordCount(1_000_000)
            .build(),
        new DeleteFile[0],
        null,
        null,
        null);
  }
}
