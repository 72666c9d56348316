package dev.frazil.testing.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.io.BulkDeletionFailureException;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * A FileIO on local disk that needs no Hadoop and reports to a {@link StorageProbe}, if its
 * properties name one. As on an object store, a file appears only when its close has succeeded.
 */
public final class ProbedFileIO implements DelegateFileIO {
  private static final long serialVersionUID = 1L;
  private static final long UNKNOWN_LENGTH = -1;

  private Map<String, String> properties = new HashMap<>();

  @Override
  public void initialize(Map<String, String> properties) {
    this.properties = new HashMap<>(properties);
  }

  @Override
  public Map<String, String> properties() {
    return properties;
  }

  @Override
  public InputFile newInputFile(String location) {
    return new Input(path(location), UNKNOWN_LENGTH);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return new Input(path(location), length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Output(path(location));
  }

  @Override
  public void deleteFile(String location) {
    ProbedPath path = path(location);
    path.callUnchecked(Operation.DELETE, () -> Files.deleteIfExists(path.file()));
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    int failures = 0;
    for (String location : locations) {
      try {
        deleteFile(location);
      } catch (UncheckedIOException e) {
        failures++;
      }
    }
    if (failures > 0) {
      throw new BulkDeletionFailureException(failures);
    }
  }

  @Override
  public List<FileInfo> listPrefix(String prefix) {
    ProbedPath path = path(prefix);
    return path.callUnchecked(Operation.LIST, () -> list(path));
  }

  @Override
  public void deletePrefix(String prefix) {
    deleteFiles(listPrefix(prefix).stream().map(FileInfo::location).toList());
  }

  private ProbedPath path(String location) {
    return new ProbedPath(location, StorageProbe.find(properties.get(StorageProbe.KEY)));
  }

  private static List<FileInfo> list(ProbedPath folder) throws IOException {
    List<FileInfo> found = new ArrayList<>();
    if (!Files.isDirectory(folder.file())) {
      return found;
    }
    String base = folder.location().endsWith("/") ? folder.location() : folder.location() + "/";
    try (Stream<Path> files = Files.walk(folder.file())) {
      for (Path file : files.filter(ProbedOutputStream::isFinished).toList()) {
        found.add(
            new FileInfo(
                base + folder.file().relativize(file),
                Files.size(file),
                Files.getLastModifiedTime(file).toMillis()));
      }
    }
    return found;
  }

  private record Input(ProbedPath path, long knownLength) implements InputFile {
    @Override
    public long getLength() {
      return knownLength != UNKNOWN_LENGTH
          ? knownLength
          : path.callUnchecked(Operation.LENGTH, () -> Files.size(path.file()));
    }

    @Override
    public SeekableInputStream newStream() {
      return path.callUnchecked(Operation.OPEN, () -> path.opened(new ProbedInputStream(path)));
    }

    @Override
    public String location() {
      return path.location();
    }

    @Override
    public boolean exists() {
      return path.callUnchecked(Operation.EXISTS, () -> Files.exists(path.file()));
    }
  }

  private record Output(ProbedPath path) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      if (Files.exists(path.file())) {
        throw new AlreadyExistsException("Location already exists: %s", location());
      }
      return createOrOverwrite();
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return path.callUnchecked(Operation.CREATE, () -> path.opened(new ProbedOutputStream(path)));
    }

    @Override
    public String location() {
      return path.location();
    }

    @Override
    public InputFile toInputFile() {
      return new Input(path, UNKNOWN_LENGTH);
    }
  }
}
