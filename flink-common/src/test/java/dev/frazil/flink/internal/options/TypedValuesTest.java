package dev.frazil.flink.internal.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypedValuesTest {
  private static final Configuration TOKYO =
      Configuration.fromMap(Map.of("table.local-time-zone", "Asia/Tokyo"));

  @ParameterizedTest
  @CsvSource({
    "starting-strategy, ' table_scan_then_incremental ', TABLE_SCAN_THEN_INCREMENTAL",
    "starting-strategy, Table-Scan-Then-Incremental, TABLE_SCAN_THEN_INCREMENTAL",
    "frazil.scan.changes, APPENDS_ONLY, appends-only",
    "write-format, '\u00a0Orc', ORC",
    "streaming, ' TRUE', true",
    "split-size, 128MB, 134217728",
    "split-size, '128 MiB', 134217728",
    "target-file-size-bytes, 128MB, 134217728",
    "target-file-size-bytes, ' 128 mb ', 134217728",
    "monitor-interval, '10 s', 10000",
    "monitor-interval, 10S, 10000",
    "flink-maintenance.rate-limit-seconds, '2 min', 120",
    "as-of-timestamp, 2024-05-01T10:00:00Z, 1714557600000",
    "as-of-timestamp, '2024-05-01 10:00:00.250 +00:00', 1714557600250",
    "as-of-timestamp, 2024-05-01T12:00+0200, 1714557600000",
    "start-snapshot-timestamp, '2024-05-01 19:00:00', 1714557600000",
    "start-snapshot-timestamp, 2024-05-01, 1714489200000"
  })
  void aTypedValueMeansWhatItsPlainFormDoes(String key, String typed, String plain) {
    assertThat(valueOf(key, typed)).isEqualTo(valueOf(key, plain));
  }

  @ParameterizedTest
  @CsvSource({
    "streaming, ture, 'one of [true, false]'",
    "write-format, parket, PARQUET",
    "target-file-size-bytes, 1.5 GB, whole number and a unit",
    "target-file-size-bytes, '1,000', whole number and a unit",
    "target-file-size-bytes, 99999999999999999999, range",
    "write-parallelism, 4294967297, range",
    "write-parallelism, '', digits only",
    "monitor-interval, ten seconds, 10 s",
    "flink-maintenance.rate-limit-seconds, 1500 ms, whole number of seconds",
    "as-of-timestamp, 01/05/2024, ISO text",
    "as-of-timestamp, 2024-02-30, ISO text"
  })
  void anUnclearValueIsRefusedByItsOption(String key, String typed, String advice) {
    assertThatThrownBy(() -> valueOf(key, typed))
        .hasMessageContainingAll("Option " + key, "'" + typed + "'", advice);
  }

  @Test
  void icebergsPropertiesAreStoredPlainAndOthersAsTheyCame() {
    assertThat(
            IcebergProperties.clean(
                Map.of(
                    "write.target-file-size-bytes", "128 MB",
                    "write.delete.parquet.page-size-bytes", "1kb",
                    "history.expire.max-snapshot-age-ms", "2 d",
                    "write.upsert.enabled", " True ",
                    "write.delete.mode", "MERGE_ON_READ",
                    "write.parquet.compression-codec", "ZSTD ",
                    "format-version", " 3",
                    "owner-bytes", " 1 MB ")))
        .isEqualTo(
            Map.of(
                "write.target-file-size-bytes", "134217728",
                "write.delete.parquet.page-size-bytes", "1024",
                "history.expire.max-snapshot-age-ms", "172800000",
                "write.upsert.enabled", "true",
                "write.delete.mode", "merge-on-read",
                "write.parquet.compression-codec", "zstd",
                "format-version", "3",
                "owner-bytes", " 1 MB "));
  }

  @ParameterizedTest
  @CsvSource({
    "write.upsert.enabled, yes",
    "write.distribution-mode, hsah",
    "write.parquet.row-group-size-bytes, 3 gb",
    "write.parquet.bloom-filter-enabled.column.id, enabled"
  })
  void anUnclearPropertyIsRefusedByItsKey(String key, String typed) {
    assertThatThrownBy(() -> IcebergProperties.clean(Map.of(key, typed)))
        .hasMessageContainingAll(key, typed);
  }

  private static Object valueOf(String key, String text) {
    Option<?> option =
        Stream.of(ReadOptions.class, WriteOptions.class, MaintenanceOptions.class)
            .flatMap(holder -> KnownOptions.declaredIn(holder).stream())
            .filter(declared -> declared.key().equals(key))
            .findFirst()
            .orElseThrow();
    return Options.of(Map.of(key, text), TOKYO).find(option).orElseThrow();
  }
}
