package dev.frazil.shell.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.apache.flink.table.client.cli.CliClient;

/**
 * Sends warnings to a file instead of the terminal, and watches them for failed statements. The
 * client ends normally after one, and what it prints cannot be told from a query's rows.
 */
final class ClientLog extends StreamHandler {
  private volatile boolean sawFailure;

  private ClientLog(Path file) throws IOException {
    super(Files.newOutputStream(file), new SimpleFormatter());
  }

  static ClientLog start(Path file) throws IOException {
    ClientLog log = new ClientLog(file);
    LogManager.getLogManager().reset();
    Logger root = Logger.getLogger("");
    root.setLevel(Level.WARNING);
    root.addHandler(log);
    return log;
  }

  boolean sawFailure() {
    return sawFailure;
  }

  @Override
  public synchronized void publish(LogRecord record) {
    if (CliClient.class.getName().equals(record.getLoggerName()) && record.getThrown() != null) {
      sawFailure = true;
    }
    super.publish(record);
    flush();
  }
}
