package dev.frazil.io.internal.storage;

import java.io.IOException;
import java.io.Serializable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.iceberg.hadoop.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** Hadoop's configuration as an opaque object, so that callers load without Hadoop. */
public final class Hadoop {
  public static final String REMEDY =
      "Add hadoop-client-api and hadoop-client-runtime to Flink's lib folder, or set"
          + " HADOOP_CLASSPATH.";

  // Iceberg's Hadoop classes link against this loader, so a copy in a job's jar is of no use.
  private static final boolean PRESENT =
      Classes.find("org.apache.hadoop.conf.Configuration", Hadoop.class.getClassLoader())
          .isPresent();

  private Hadoop() {}

  public static boolean isPresent() {
    return PRESENT;
  }

  /** Returns the given configuration, else the default one, or null without Hadoop. */
  public static @Nullable Object orDefault(@Nullable Object conf) {
    return conf != null || !PRESENT ? conf : Linked.defaultConf();
  }

  static boolean hasFileSystem(String scheme, @Nullable Object conf) {
    return PRESENT && Linked.hasFileSystem(scheme, conf != null ? conf : Linked.defaultConf());
  }

  /** Returns whether a path without a scheme is on the local disk. */
  static boolean defaultsToLocalDisk(@Nullable Object conf) {
    return !PRESENT || Linked.defaultsToLocalDisk(conf != null ? conf : Linked.defaultConf());
  }

  static Serializable toSerializable(Object conf) {
    return Linked.toSerializable(conf);
  }

  static Object fromSerializable(Object stored) {
    return Linked.fromSerializable(stored);
  }

  /** Loaded only where Hadoop is present. */
  private static final class Linked {
    static Object defaultConf() {
      return new Configuration();
    }

    static boolean hasFileSystem(String scheme, Object conf) {
      try {
        return FileSystem.getFileSystemClass(scheme, (Configuration) conf) != null;
      } catch (IOException | RuntimeException | LinkageError e) {
        return false;
      }
    }

    static boolean defaultsToLocalDisk(Object conf) {
      return Locations.scheme(((Configuration) conf).getTrimmed("fs.defaultFS", "file:///"))
          .equals("file");
    }

    static Serializable toSerializable(Object conf) {
      return new SerializableConfiguration((Configuration) conf);
    }

    static Object fromSerializable(Object stored) {
      return ((SerializableConfiguration) stored).get();
    }
  }
}
