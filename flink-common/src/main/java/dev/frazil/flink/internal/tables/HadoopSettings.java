package dev.frazil.flink.internal.tables;

import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.ConfigConstants;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop's settings as plain text, so that they travel with a job whether or not Hadoop is present.
 */
public final class HadoopSettings implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final List<String> SITE_FILES = List.of("core-site.xml", "hdfs-site.xml");
  private static final String HIVE_SITE = "hive-site.xml";
  private static final String FLINK_PREFIX = "flink.hadoop.";

  private final Map<String, String> entries;

  private HadoopSettings(Map<String, String> entries) {
    this.entries = Map.copyOf(entries);
  }

  /** Reads the site files of a folder, else of the cluster, and Flink's settings for Hadoop. */
  public static HadoopSettings ofCluster(@Nullable String folder) {
    if (folder != null && !Files.isRegularFile(Path.of(folder, SITE_FILES.get(0)))) {
      throw new IllegalArgumentException(
          "hadoop-conf-dir must be a folder that holds core-site.xml, got " + folder);
    }
    Map<String, String> entries = new HashMap<>();
    Path siteFolder = folder != null ? Path.of(folder) : clusterFolder();
    if (siteFolder != null && hadoopIsPresent()) {
      entries.putAll(Hadoop.readSiteFiles(siteFolder));
    }
    String flinkFolder = System.getenv(ConfigConstants.ENV_FLINK_CONF_DIR);
    if (flinkFolder != null
        && Files.exists(Path.of(flinkFolder, GlobalConfiguration.FLINK_CONF_FILENAME))) {
      GlobalConfiguration.loadConfiguration(flinkFolder)
          .toMap()
          .forEach(
              (key, value) -> {
                if (key.startsWith(FLINK_PREFIX)) {
                  entries.put(key.substring(FLINK_PREFIX.length()), value);
                }
              });
    }
    return new HadoopSettings(entries);
  }

  /** Lays Hive's site file over these: that of a folder, else any on the class path. */
  public HadoopSettings withHiveSite(@Nullable String folder) {
    if (folder != null && !Files.isRegularFile(Path.of(folder, HIVE_SITE))) {
      throw new IllegalArgumentException(
          "hive-conf-dir must be a folder that holds hive-site.xml, got " + folder);
    }
    return hadoopIsPresent() ? with(Hadoop.readHiveSite(folder).entrySet()) : this;
  }

  public HadoopSettings with(Iterable<Map.Entry<String, String>> settings) {
    Map<String, String> merged = new HashMap<>(entries);
    settings.forEach(entry -> merged.put(entry.getKey(), entry.getValue()));
    return new HadoopSettings(merged);
  }

  /** Returns a Hadoop configuration, or null if there is no Hadoop or nothing to tell it. */
  public @Nullable Object configuration() {
    return entries.isEmpty() || !hadoopIsPresent() ? null : Hadoop.configuration(entries);
  }

  private static @Nullable Path clusterFolder() {
    String folder = System.getenv("HADOOP_CONF_DIR");
    if (folder != null) {
      return Path.of(folder);
    }
    String home = System.getenv("HADOOP_HOME");
    return home == null ? null : Path.of(home, "etc", "hadoop");
  }

  private static boolean hadoopIsPresent() {
    return HadoopSettings.class
            .getClassLoader()
            .getResource("org/apache/hadoop/conf/Configuration.class")
        != null;
  }

  /** Keeps Hadoop's types out of the outer class, which must load without them. */
  private static final class Hadoop {
    static Map<String, String> readSiteFiles(Path folder) {
      Configuration site = new Configuration(false);
      SITE_FILES.stream()
          .map(folder::resolve)
          .filter(Files::isRegularFile)
          .forEach(file -> site.addResource(new org.apache.hadoop.fs.Path(file.toUri())));
      return entriesOf(site);
    }

    static Map<String, String> readHiveSite(@Nullable String folder) {
      Configuration site = new Configuration(false);
      if (folder == null) {
        site.addResource(HIVE_SITE);
      } else {
        site.addResource(new org.apache.hadoop.fs.Path(Path.of(folder, HIVE_SITE).toUri()));
      }
      return entriesOf(site);
    }

    private static Map<String, String> entriesOf(Configuration site) {
      Map<String, String> entries = new HashMap<>();
      site.forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
      return entries;
    }

    static Object configuration(Map<String, String> entries) {
      Configuration configuration = new Configuration();
      entries.forEach(configuration::set);
      return configuration;
    }
  }
}
