package dev.frazil.flinkparquet.internal;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.frazil.engine.ScanEngine;
import dev.frazil.engine.internal.scan.PlannedFileScan;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Supplier;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlinkParquetEngineTest {
  @Test
  void declinesWhatItCannotRead() {
    Type flat = Types.LongType.get();

    assertThat(Probe.reason(Probe.file("a.parquet"), flat)).isEmpty();
    assertThat(Probe.reason(Probe.file("a.orc"), flat).orElseThrow()).contains("ORC");
    assertThat(Probe.reason(Probe.file("a.parquet"), Types.ListType.ofOptional(2, flat)))
        .contains("it reads only flat columns, and v is list<long>");
    assertThat(
            Probe.reason(
                Probe.file("a.parquet").withEncryptionKeyMetadata(ByteBuffer.allocate(1)), flat))
        .contains("it does not read encrypted files");
  }

  @ParameterizedTest
  @CsvSource({"hadoop-, hadoop-client-api", "flink-table-, flink-table-common"})
  void loadsWithoutALibraryAndSaysWhatToAdd(String missing, String remedy) throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      if (!Path.of(entry).getFileName().toString().startsWith(missing)) {
        classPath.add(Path.of(entry).toUri().toURL());
      }
    }

    try (URLClassLoader loader =
        new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      Supplier<?> probe =
          (Supplier<?>) loader.loadClass(Probe.class.getName()).getConstructor().newInstance();

      assertThat(probe.get()).asString().contains(remedy);
    }
  }

  /** Asks the engine that its own class loader finds. */
  public static final class Probe implements Supplier<String> {
    @Override
    public String get() {
      return reason(file("a.parquet"), Types.LongType.get()).orElseThrow();
    }

    static DataFiles.Builder file(String path) {
      return DataFiles.builder(PartitionSpec.unpartitioned())
          .withPath(path)
          .withFileSizeInBytes(100)
          .withRecordCount(1);
    }

    static Optional<String> reason(DataFiles.Builder file, Type type) {
      Schema projection = new Schema(optional(1, "v", type));
      return ServiceLoader.load(ScanEngine.class, Probe.class.getClassLoader())
          .findFirst()
          .orElseThrow()
          .declineReason(
              new PlannedFileScan(
                  file.build(), 0, 100, 0, projection, Expressions.alwaysTrue(), Map.of(), null));
    }
  }
}
