package dev.frazil.engine.contract;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.util.PartitionUtil;

/**
 * Iceberg's file readers and delete filter, put together as its engines do. IcebergGenerics will
 * not do for all tables, since it ignores name mappings and trusts recorded file sizes.
 */
final class ReferenceReader {
  private ReferenceReader() {}

  static List<Record> read(Table table, Schema projection, NameMapping mapping) throws IOException {
    List<Record> rows = new ArrayList<>();
    for (FileScanTask task : Scan.plan(table.newScan())) {
      GenericDeleteFilter deletes =
          new GenericDeleteFilter(table.io(), task, table.schema(), projection);
      ReadBuilder<Record, ?> builder =
          FormatModelRegistry.readBuilder(
              task.file().format(), Record.class, table.io().newInputFile(task.file().location()));
      builder
          .project(deletes.requiredSchema())
          .idToConstant(
              PartitionUtil.constantsMap(task, IdentityPartitionConverters::convertConstant));
      if (mapping != null) {
        builder.withNameMapping(mapping);
      }
      try (CloseableIterable<Record> live = deletes.filter(builder.build())) {
        live.forEach(rows::add);
      }
    }
    return rows;
  }
}
