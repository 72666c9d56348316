package dev.frazil.engine.internal.scan;

import dev.frazil.engine.BatchReader;
import dev.frazil.engine.FileScan;
import dev.frazil.engine.FileScanner;
import dev.frazil.engine.ScanContext;
import dev.frazil.engine.ScanEngine;
import dev.frazil.engine.internal.Closer;
import dev.frazil.engine.internal.EngineChoice;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Gives each file to the first engine that accepts it, and starts engines as they are needed. */
public final class FileOpener implements Closeable {
  private final EngineChoice<ScanEngine> choice;
  private final ScanContext context;
  private final Map<String, FileScanner> scanners = new HashMap<>();
  private final Map<String, Long> filesByEngine = new ConcurrentHashMap<>();

  public FileOpener(String engine, ScanContext context) {
    this.choice = EngineChoice.of(ScanEngine.class, engine);
    this.context = context;
  }

  public BatchReader open(FileScan scan) {
    ScanEngine engine =
        choice.first(candidate -> candidate.declineReason(scan), "read " + scan.file().location());
    BatchReader reader =
        scanners.computeIfAbsent(engine.name(), name -> engine.open(context)).open(scan);
    filesByEngine.merge(engine.name(), 1L, Long::sum);
    return reader;
  }

  Map<String, Long> filesByEngine() {
    return Map.copyOf(filesByEngine);
  }

  @Override
  public void close() throws IOException {
    try {
      Closer.closeAll(scanners.values());
    } finally {
      scanners.clear();
    }
  }
}
