package dev.frazil.flink.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.testing.data.Reference;
import dev.frazil.testing.storage.Operation;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.types.Row;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetadataTablesTest extends SqlTestBase {
  private Table table;
  private DataFile asia;
  private long first;

  private void create(int formatVersion) throws IOException {
    sql(
        "CREATE TABLE t (id BIGINT, region STRING, price DECIMAL(9, 2), ts TIMESTAMP(6))"
            + " PARTITIONED BY (region) WITH ('format-version'='%d')",
        formatVersion);
    table = table("t");
    asia = Reference.append(table, List.of(row(1, "asia"), row(2, "asia"), row(3, "asia"))).get(0);
    first = table.currentSnapshot().snapshotId();
    table.manageSnapshots().createTag("first", first).commit();
    Reference.append(table, List.of(row(4, "europe")));
    OtherWriter.deletePositions(table, asia, 0, 2);
  }

  private Record row(long id, String region) {
    return record(table, id, region, BigDecimal.valueOf(id, 2), LocalDateTime.of(2024, 5, 1, 0, 0));
  }

  @Test
  void everyTableHasTheRowsThatIcebergGives() throws IOException {
    create(2);
    for (MetadataTableType type : MetadataTableType.values()) {
      if (type == MetadataTableType.POSITION_DELETES) {
        continue;
      }
      Table metadata = MetadataTableUtils.createMetadataTableInstance(table, type);
      List<String> expected = new ArrayList<>();
      try (CloseableIterable<FileScanTask> tasks = metadata.newScan().planFiles()) {
        for (FileScanTask task : tasks) {
          try (CloseableIterable<StructLike> rows = task.asDataTask().rows()) {
            rows.forEach(
                row -> expected.add(asFlink(metadata.schema().asStruct(), row).toString()));
          }
        }
      }
      assertThat(expected).as(type.name()).isNotEmpty();
      assertThat(sql("SELECT * FROM `t$%s`", type.name().toLowerCase(Locale.ROOT)))
          .as(type.name())
          .map(Row::toString)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void positionDeletesListsEachDeletedRow(int formatVersion) throws IOException {
    create(formatVersion);
    String deletes =
        SnapshotChanges.builderFor(table).build().addedDeleteFiles().iterator().next().location();
    assertThat(
            sql(
                "SELECT pos, file_path, `partition`.region, spec_id, delete_file_path, `row`"
                    + " FROM `t$position_deletes`"))
        .containsExactlyInAnyOrder(
            Row.of(0L, asia.location(), "asia", 0, deletes, null),
            Row.of(2L, asia.location(), "asia", 0, deletes, null));
  }

  @Test
  void takesProjectionsFiltersAndLimits() throws IOException {
    create(2);
    storage.reset();
    assertThat(
            sql(
                "SELECT readable_metrics.id.upper_bound, record_count FROM `t$DATA_FILES`"
                    + " WHERE `partition`.region = 'europe'"))
        .containsExactly(Row.of(4L, 1L));
    assertThat(storage.calls(Operation.OPEN, "-m0.avro")).as("manifests opened").hasSize(1);
    assertThat(values("SELECT COUNT(*) FROM `t$entries`")).containsExactly(3L);
    assertThat(values("SELECT operation FROM `t$snapshots` LIMIT 2")).hasSize(2);
  }

  @Test
  void hintsChooseTheSnapshot() throws IOException {
    create(2);
    openSession(EnvironmentSettings.inStreamingMode());
    set("connector.iceberg.streaming", true);
    assertThat(values("SELECT file_path FROM `t$files` /*+ OPTIONS('tag'='first') */"))
        .containsExactly(asia.location());
    assertThat(
            values(
                "SELECT record_count FROM `t$partitions` /*+ OPTIONS('snapshot-id'='%d') */",
                first))
        .containsExactly(3L);
    assertRefused("SELECT * FROM `t$files` /*+ OPTIONS('tag'='last') */")
        .contains("no branch or tag 'last'");
    assertRefused("SELECT * FROM `t$all_files` /*+ OPTIONS('tag'='first') */")
        .contains("[tag] do not apply to the metadata table");
    assertRefused("SELECT * FROM `t$files` /*+ OPTIONS('streaming'='true') */")
        .contains("[streaming] do not apply to the metadata table");
  }

  @Test
  void anEmptyTableHasNoFiles() {
    sql("CREATE TABLE t (id BIGINT)");
    assertThat(
            sql(
                Stream.of(MetadataTableType.values())
                    .filter(type -> type != MetadataTableType.METADATA_LOG_ENTRIES)
                    .map("SELECT 1 FROM `t$%s`"::formatted)
                    .collect(Collectors.joining(" UNION ALL "))))
        .isEmpty();
  }

  @Test
  void refusesChangesAndUnknownNames() throws IOException {
    create(2);
    assertRefused("INSERT INTO `t$refs` SELECT * FROM `t$refs`").contains("can only be read");
    assertRefused("ALTER TABLE `t$refs` SET ('a'='b')").contains("can only be read");
    assertRefused("DROP TABLE IF EXISTS `t$refs`").contains("can only be read");
    assertRefused("ALTER TABLE `t$refs` RENAME TO u").contains("can only be read");
    assertRefused("SELECT * FROM `t$snapshot`").contains("'t$snapshot' not found");
    assertRefused("SELECT * FROM `u$snapshots`").contains("'u$snapshots' not found");
    assertThat(Reference.read(table)).hasSize(2);
  }

  private static Object asFlink(Type type, Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case STRUCT -> {
        List<Types.NestedField> fields = type.asStructType().fields();
        Row row = new Row(fields.size());
        for (int i = 0; i < fields.size(); i++) {
          row.setField(i, asFlink(fields.get(i).type(), ((StructLike) value).get(i, Object.class)));
        }
        yield row;
      }
      case LIST ->
          ((List<?>) value)
              .stream().map(element -> asFlink(type.asListType().elementType(), element)).toArray();
      case MAP -> {
        Map<Object, Object> entries = new HashMap<>();
        ((Map<?, ?>) value)
            .forEach(
                (key, entry) ->
                    entries.put(
                        asFlink(type.asMapType().keyType(), key),
                        asFlink(type.asMapType().valueType(), entry)));
        yield entries;
      }
      case TIMESTAMP -> {
        Instant time = Instant.EPOCH.plus((Long) value, ChronoUnit.MICROS);
        yield ((Types.TimestampType) type).shouldAdjustToUTC()
            ? time
            : LocalDateTime.ofInstant(time, ZoneOffset.UTC);
      }
      case STRING -> value.toString();
      case BINARY -> ByteBuffers.toByteArray((ByteBuffer) value);
      default -> value;
    };
  }
}
