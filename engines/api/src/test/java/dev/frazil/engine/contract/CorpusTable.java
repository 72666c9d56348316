package dev.frazil.engine.contract;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;

/** A table that another project wrote, as one line of the corpus's tables.tsv describes it. */
record CorpusTable(Path folder, String metadataFile, String prefix, String count, String quirks) {
  private static final Pattern OTHER_COUNT =
      Pattern.compile("(?:as the spec has it, gives|a recount from the files gives) (\\d+)");

  static List<CorpusTable> all() throws IOException {
    String corpus = System.getProperty("frazil.corpus");
    assumeTrue(corpus != null, "Set -Dfrazil.corpus to the folder of public test files");
    Path root = Path.of(corpus, "iceberg");
    return Files.readAllLines(root.resolve("tables.tsv")).stream()
        .skip(1)
        .map(line -> line.split("\t", -1))
        .map(row -> new CorpusTable(root.resolve(row[0]), row[1], row[2], row[6], row[8]))
        .toList();
  }

  String name() {
    return folder.getFileName().toString();
  }

  /** Returns the row count under Iceberg's specification, where upstream's differs or is absent. */
  long expectedRows() {
    Matcher other = OTHER_COUNT.matcher(quirks);
    return Long.parseLong(other.find() ? other.group(1) : count);
  }

  /** Returns the mapping for the judge, which cannot use one whose ids contradict the schema. */
  NameMapping nameMapping(Table table) {
    String json = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    if (name().equals("impala_migrated_nested")) {
      return MappingUtil.create(table.schema());
    }
    return json == null ? null : NameMappingParser.fromJson(json);
  }

  Table load() {
    return new BaseTable(
        new StaticTableOperations(prefix + "/" + metadataFile, new MovedFiles(folder, prefix)),
        name());
  }

  /** Returns the task with the true sizes of its files, if the corpus says that they are wrong. */
  FileScanTask withTrueSizes(Table table, FileScanTask task) {
    if (!quirks.contains("wrong file_size_in_bytes") && !quirks.contains("is recorded as")) {
      return task;
    }
    DeleteFile[] deletes =
        task.deletes().stream()
            .map(
                file ->
                    FileMetadata.deleteFileBuilder(table.specs().get(file.specId()))
                        .copy(file)
                        .ofEqualityDeletes(
                            file.equalityFieldIds().stream().mapToInt(id -> id).toArray())
                        .withFileSizeInBytes(table.io().newInputFile(file.location()).getLength())
                        .build())
            .toArray(DeleteFile[]::new);
    return Scan.task(
        table,
        task.spec(),
        DataFiles.builder(task.spec())
            .copy(task.file())
            .withSplitOffsets(null)
            .withFileSizeInBytes(table.io().newInputFile(task.file().location()).getLength())
            .build(),
        deletes);
  }

  /** Serves the paths of the table's first home from its folder, and nothing else. */
  private static final class MovedFiles implements FileIO {
    private static final long serialVersionUID = 1;

    private final String folder;
    private final String prefix;

    MovedFiles(Path folder, String prefix) {
      this.folder = folder.toString();
      this.prefix = prefix;
    }

    @Override
    public InputFile newInputFile(String location) {
      int at = location.indexOf(prefix);
      if (at < 0) {
        throw new IllegalArgumentException(location + " is not under " + prefix);
      }
      return new MovedFile(
          location,
          org.apache.iceberg.Files.localInput(folder + location.substring(at + prefix.length())));
    }

    @Override
    public Map<String, String> properties() {
      return Map.of();
    }

    @Override
    public OutputFile newOutputFile(String location) {
      throw new UnsupportedOperationException("The corpus is read-only");
    }

    @Override
    public void deleteFile(String location) {
      throw new UnsupportedOperationException("The corpus is read-only");
    }
  }

  private record MovedFile(String location, InputFile local) implements InputFile {
    @Override
    public long getLength() {
      return local.getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      return local.newStream();
    }

    @Override
    public boolean exists() {
      return local.exists();
    }
  }
}
