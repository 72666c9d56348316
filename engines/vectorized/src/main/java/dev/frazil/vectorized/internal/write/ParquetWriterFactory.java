package dev.frazil.vectorized.internal.write;

import dev.frazil.engine.BatchWriter;
import dev.frazil.engine.BatchWriterFactory;
import dev.frazil.engine.WriteContext;
import dev.frazil.io.IoScope;
import dev.frazil.vectorized.internal.write.column.Workspace;
import dev.frazil.vectorized.internal.write.encoding.Compressor;
import java.util.List;
import org.apache.iceberg.SchemaParser;
import org.apache.parquet.format.KeyValue;

/** Holds all that files have in common, so that starting one costs next to nothing. */
final class ParquetWriterFactory implements BatchWriterFactory {
  private final IoScope scope;
  private final ParquetOptions options;
  private final ParquetSchema schema;
  private final IcebergMetrics metrics;
  private final List<KeyValue> keyValues;
  private final Compressor compressor;
  private final Workspace workspace;

  ParquetWriterFactory(WriteContext context) {
    this.scope = context.scope();
    this.options = new ParquetOptions(context);
    this.schema = new ParquetSchema(context.schema(), options);
    this.metrics = new IcebergMetrics(schema, context.metricsConfig());
    this.keyValues =
        List.of(new KeyValue("iceberg.schema").setValue(SchemaParser.toJson(context.schema())));
    this.compressor = Compressor.of(options.pages().codec(), options.compressionLevel());
    this.workspace = new Workspace(options.pages(), compressor);
  }

  @Override
  public BatchWriter create(String location) {
    return new ParquetFileWriter(
        schema,
        options.rowGroups(),
        workspace,
        new FileFooter(schema, keyValues, metrics),
        new FileOutput(scope, location));
  }

  @Override
  public void close() {
    compressor.close();
  }
}
