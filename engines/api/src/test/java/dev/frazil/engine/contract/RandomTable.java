package dev.frazil.engine.contract;

import dev.frazil.testing.data.RandomRecords;
import dev.frazil.testing.data.RandomSchemas;
import dev.frazil.testing.data.Reference;
import dev.frazil.testing.data.TempTables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** A table with a seeded history of appends, deletes, and changes to its schema and its spec. */
public final class RandomTable {
  private final Random random;
  private final Table table;
  private final int version;
  private final FileFormat format;

  /** Iceberg's reader, the judge, fails once a column that deletes or specs name is dropped. */
  private final Set<Integer> undroppable = new HashSet<>(Set.of(1));

  private long nextId;
  private int nextName;

  private RandomTable(Path folder, long seed, boolean nested, FileFormat format) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.version = 2 + random.nextInt(2);
    this.format = format;
    // Iceberg's ORC writer has no variant.
    int nestedVersion = format == FileFormat.ORC ? 2 : version;
    this.table =
        TempTables.create(
            folder,
            nested ? RandomSchemas.nested(seed, nestedVersion) : RandomSchemas.flat(seed, version),
            PartitionSpec.unpartitioned(),
            Map.of(
                TableProperties.FORMAT_VERSION,
                Integer.toString(version),
                TableProperties.DEFAULT_FILE_FORMAT,
                format.name(),
                TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                "4096",
                TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT,
                "20",
                TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT,
                "40",
                TableProperties.PARQUET_PAGE_ROW_LIMIT,
                "16",
                // Partition values may be too long for the name of a folder.
                TableProperties.OBJECT_STORE_ENABLED,
                "true",
                TableProperties.WRITE_OBJECT_STORE_PARTITIONED_PATHS,
                "false"));
  }

  public static Table create(Path folder, long seed, boolean nested, FileFormat format)
      throws IOException {
    RandomTable history = new RandomTable(folder, seed, nested, format);
    for (int round = 0; round < 3; round++) {
      if (history.random.nextBoolean()) {
        history.changeSpec();
      }
      history.append();
      if (history.random.nextBoolean()) {
        history.deleteKeys();
      }
      if (history.random.nextBoolean()) {
        history.deletePositions();
      }
      history.changeSchema();
      history.changeSchema();
    }
    return history.table;
  }

  private void append() {
    List<Record> rows =
        RandomRecords.generate(table.schema(), 20 + random.nextInt(200), random.nextLong(), nextId);
    nextId += rows.size();
    // Three values keep the number of partitions small.
    for (int sourceId : table.spec().identitySourceIds()) {
      String name = table.schema().findColumnName(sourceId);
      rows.forEach(row -> row.setField(name, rows.get(random.nextInt(3)).getField(name)));
    }
    Reference.append(table, rows);
  }

  private void changeSpec() {
    if (table.spec().isPartitioned()) {
      table.updateSpec().removeField(table.spec().fields().get(0).name()).commit();
    }
    Types.NestedField field = pick(table.schema().columns());
    // Iceberg's reader mishandles identity partitions of these types.
    Set<Type.TypeID> unfit = Set.of(Type.TypeID.UUID, Type.TypeID.TIMESTAMP_NANO);
    if (field.fieldId() == 1) {
      table.updateSpec().addField(Expressions.bucket(field.name(), 2)).commit();
    } else if (field.type().isPrimitiveType()
        && !unfit.contains(field.type().typeId())
        && undroppable.add(field.fieldId())) {
      table.updateSpec().addField(field.name()).commit();
    }
  }

  private void changeSchema() {
    Types.NestedField field = pick(structFields(table.schema().asStruct()));
    String name = table.schema().findColumnName(field.fieldId());
    String fresh = "n" + nextName++;
    boolean topLevel = table.schema().asStruct().field(field.fieldId()) != null;
    UpdateSchema update = table.updateSchema();
    switch (field.fieldId() == 1 ? 0 : random.nextInt(6)) {
      case 0 -> addColumn(update, field.type().isStructType() ? name : null, fresh);
      case 1 -> update.renameColumn(name, fresh);
      case 2 -> update.moveFirst(name);
      case 3 -> {
        if (topLevel && field.type().isPrimitiveType() && !undroppable.contains(field.fieldId())) {
          update.deleteColumn(name).addColumn(name, Types.StringType.get());
        }
      }
      default -> promoteSome(update);
    }
    update.commit();
  }

  private void addColumn(UpdateSchema update, String parent, String name) {
    // Iceberg's ORC reader has no default values.
    if (version >= 3 && format != FileFormat.ORC && random.nextBoolean()) {
      update.addRequiredColumn(parent, name, Types.IntegerType.get(), null, Expressions.lit(42));
    } else {
      update.addColumn(parent, name, pick(RandomSchemas.primitiveTypes(version)));
    }
  }

  private void promoteSome(UpdateSchema update) {
    for (Types.NestedField field : structFields(table.schema().asStruct())) {
      String name = table.schema().findColumnName(field.fieldId());
      if (field.type() instanceof Types.IntegerType && field.initialDefault() == null) {
        update.updateColumn(name, Types.LongType.get());
      } else if (field.type() instanceof Types.FloatType) {
        update.updateColumn(name, Types.DoubleType.get());
      } else if (field.type() instanceof Types.DecimalType decimal && random.nextBoolean()) {
        int precision = Math.min(38, decimal.precision() + random.nextInt(12));
        update.updateColumn(name, Types.DecimalType.of(precision, decimal.scale()));
      }
    }
  }

  private void deleteKeys() throws IOException {
    Set<Integer> ids = new HashSet<>();
    // Iceberg's reader leaves the rows that deletes on a column of type fixed should remove.
    List<Types.NestedField> candidates =
        table.schema().columns().stream()
            .filter(field -> field.type().isPrimitiveType())
            .filter(field -> field.type().typeId() != Type.TypeID.FIXED)
            .toList();
    for (int left = 1 + random.nextInt(2); left > 0; left--) {
      ids.add(pick(candidates).fieldId());
    }
    undroppable.addAll(ids);
    Schema keySchema = TypeUtil.select(table.schema(), ids);
    List<Record> rows = Reference.read(table);
    List<Record> keys = new ArrayList<>();
    for (int left = Math.min(rows.size(), 1 + random.nextInt(12)); left > 0; left--) {
      keys.add(Projections.apply(keySchema.asStruct(), pick(rows)));
    }
    if (!keys.isEmpty()) {
      ReferenceDeletes.deleteKeys(table, pick(dataFiles()), keySchema, keys);
    }
  }

  private void deletePositions() throws IOException {
    List<DataFile> files = dataFiles();
    DataFile chosen = pick(files);
    Map<DataFile, List<Long>> positions = new HashMap<>();
    for (DataFile file : files) {
      if (file.specId() == chosen.specId() && file.partition().equals(chosen.partition())) {
        positions.put(file, random.longs(15, 0, file.recordCount()).boxed().toList());
      }
    }
    ReferenceDeletes.deletePositions(table, positions);
  }

  /** Returns the files in an order that is the same in each run. */
  private List<DataFile> dataFiles() {
    return Scan.plan(table.newScan()).stream()
        .map(FileScanTask::file)
        .sorted(Comparator.comparing(DataFile::dataSequenceNumber).thenComparing(DataFile::pos))
        .toList();
  }

  private static List<Types.NestedField> structFields(Types.StructType struct) {
    List<Types.NestedField> fields = new ArrayList<>(struct.fields());
    for (Types.NestedField field : struct.fields()) {
      if (field.type().isStructType()) {
        fields.addAll(structFields(field.type().asStructType()));
      }
    }
    return fields;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
