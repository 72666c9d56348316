package dev.frazil.flink.sql.internal.table;

import java.util.regex.Pattern;

/** Tells which options hold a secret, and so must stay out of a table's properties. */
public final class Secrets {
  private static final Pattern KEY =
      Pattern.compile(
          "(.*\\.)?(credential|token|password|secret)|header\\..*"
              + "|(hadoop\\.)?(jdbc|s3|gcs|adls|oss|ecs|fs|client|rest|nessie|glue)\\..*"
              + "(password|secret|token|key|credential|connection-string).*",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern WORD =
      Pattern.compile(
          ".*(passw|pwd|secret|token|credential|authorization|auth\\b"
              + "|(api|access|account|private|service).?key).*",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern PASSWORD_IN_ADDRESS =
      Pattern.compile("://[^/@:\\s]*:[^/@\\s]*@|[?&;](password|pwd)=", Pattern.CASE_INSENSITIVE);

  private Secrets() {}

  public static boolean isSecret(String key, String value) {
    return (!isIcebergs(key) && KEY.matcher(key).matches())
        || PASSWORD_IN_ADDRESS.matcher(value).find();
  }

  /** For an option map that a catalog of any kind shares with a table. */
  public static boolean mayBeSecret(String key) {
    return !isIcebergs(key) && WORD.matcher(key).matches();
  }

  /** Some of these end in the name of a column, which may well be {@code token}. */
  private static boolean isIcebergs(String key) {
    return key.startsWith("write.") || key.startsWith("read.");
  }

  /** Refuses an option that would become a table property. */
  public static void refuse(String key, String value) {
    if (isSecret(key, value)) {
      throw new IllegalArgumentException(
          "Option %s is a secret, and anyone who can read a table can read its properties. Make it an option of the catalog itself."
              .formatted(key));
    }
  }
}
