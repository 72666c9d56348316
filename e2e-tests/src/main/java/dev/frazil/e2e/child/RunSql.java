package dev.frazil.e2e.child;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/**
 * Runs SQL scripts. Its arguments are the report's file, then a runtime mode and a script for each
 * session. The report holds Flink's version, whether Hadoop is present, and the rows of each query.
 */
public final class RunSql {
  private static final Pattern SET = Pattern.compile("SET '(.+)' = '(.*)'");

  private RunSql() {}

  public static void main(String[] args) throws Exception {
    List<String> report = new ArrayList<>();
    report.add("Flink " + EnvironmentInformation.getVersion());
    report.add(hasHadoop() ? "Hadoop" : "no Hadoop");
    for (int i = 1; i < args.length; i += 2) {
      Configuration configuration = ClusterSettings.create();
      configuration.setString("execution.runtime-mode", args[i]);
      configuration.setString("parallelism.default", "2");
      if (args[i].equals("streaming")) {
        configuration.setString("execution.checkpointing.interval", "200 ms");
      }
      TableEnvironment session = TableEnvironment.create(configuration);
      for (String statement : Files.readString(Path.of(args[i + 1])).strip().split(";\\s*", 0)) {
        run(session, statement, report);
      }
    }
    Files.write(Path.of(args[0]), report);
  }

  private static void run(TableEnvironment session, String statement, List<String> report)
      throws Exception {
    Matcher setting = SET.matcher(statement);
    if (setting.matches()) {
      session.getConfig().set(setting.group(1), setting.group(2));
      return;
    }
    TableResult result = session.executeSql(statement);
    if (!statement.startsWith("SELECT")) {
      result.await();
      return;
    }
    try (CloseableIterator<Row> rows = result.collect()) {
      rows.forEachRemaining(row -> report.add(row.toString()));
    }
  }

  private static boolean hasHadoop() {
    return ClassLoader.getSystemResource("org/apache/hadoop/conf/Configuration.class") != null;
  }
}
