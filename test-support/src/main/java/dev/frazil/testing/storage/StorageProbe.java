package dev.frazil.testing.storage;

import java.io.IOException;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.apache.iceberg.CatalogProperties;
import org.jspecify.annotations.Nullable;

/**
 * A test's view of, and control over, every {@link ProbedFileIO} made from its {@link #properties}
 * in this JVM, also those inside a MiniCluster.
 */
public final class StorageProbe implements AutoCloseable {
  static final String KEY = "test.storage-probe";

  private static final Map<String, StorageProbe> PROBES = new ConcurrentHashMap<>();

  private final String id = UUID.randomUUID().toString();
  private final Collection<StorageCall> calls = new ConcurrentLinkedQueue<>();
  private final List<StorageRule> rules = new CopyOnWriteArrayList<>();
  private final Map<Object, String> openStreams = new ConcurrentHashMap<>();
  private final Map<Operation, Integer> running = new EnumMap<>(Operation.class);
  private final Map<Operation, Integer> peaks = new EnumMap<>(Operation.class);

  private StorageProbe() {}

  public static StorageProbe create() {
    StorageProbe probe = new StorageProbe();
    PROBES.put(probe.id, probe);
    return probe;
  }

  static @Nullable StorageProbe find(@Nullable String id) {
    return id == null ? null : PROBES.get(id);
  }

  /** Returns the catalog properties that select the FileIO and tie it to this probe. */
  public Map<String, String> properties() {
    return Map.of(CatalogProperties.FILE_IO_IMPL, ProbedFileIO.class.getName(), KEY, id);
  }

  public ProbedFileIO newFileIO() {
    ProbedFileIO io = new ProbedFileIO();
    io.initialize(properties());
    return io;
  }

  /** Adds a rule for the calls of one operation whose path ends with the suffix. */
  public StorageRule on(Operation operation, String pathSuffix) {
    return on(call -> call.operation() == operation && call.path().endsWith(pathSuffix));
  }

  public StorageRule on(Predicate<StorageCall> matches) {
    StorageRule rule = new StorageRule(matches);
    rules.add(rule);
    return rule;
  }

  public List<StorageCall> calls() {
    return List.copyOf(calls);
  }

  public List<StorageCall> calls(Operation operation, String pathSuffix) {
    return calls.stream()
        .filter(call -> call.operation() == operation && call.path().endsWith(pathSuffix))
        .toList();
  }

  /** Returns the path of each stream, for reading or writing, that has not been closed. */
  public List<String> openStreams() {
    return List.copyOf(openStreams.values());
  }

  /** Returns the most calls of this operation that were under way at once. */
  public synchronized int peakConcurrency(Operation operation) {
    return peaks.getOrDefault(operation, 0);
  }

  /** Forgets the calls, peaks and rules so far. Open streams stay counted. */
  public synchronized void reset() {
    calls.clear();
    rules.clear();
    peaks.clear();
  }

  @Override
  public void close() {
    PROBES.remove(id);
    reset();
  }

  <T> T observe(Operation operation, String path, long bytes, Work<T> work) throws IOException {
    StorageCall call = new StorageCall(operation, path, Thread.currentThread().getName(), bytes);
    calls.add(call);
    count(operation, 1);
    try {
      for (StorageRule rule : rules) {
        rule.apply(call);
      }
      return work.run();
    } finally {
      count(operation, -1);
    }
  }

  void opened(Object stream, String path) {
    openStreams.put(stream, path);
  }

  void closed(Object stream) {
    openStreams.remove(stream);
  }

  private synchronized void count(Operation operation, int change) {
    peaks.merge(operation, running.merge(operation, change, Integer::sum), Math::max);
  }

  interface Work<T> {
    T run() throws IOException;
  }
}
