package dev.frazil.vectorized.internal.read.file;

import org.jspecify.annotations.Nullable;

/** Why a file cannot be read. The batch reader adds the file's name, in one place. */
public final class UnreadableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private UnreadableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  public static UnreadableException damaged(String finding) {
    return damaged(finding, null);
  }

  public static UnreadableException damaged(String finding, @Nullable Throwable cause) {
    return new UnreadableException(
        finding + ". The file is damaged: restore it, or remove it from the table", cause);
  }

  public static UnreadableException unsupported(String feature) {
    return new UnreadableException(
        feature + " is not supported. Rewrite the file, or choose another frazil.scan.engine",
        null);
  }

  /** For a sound file whose content does not fit the table's schema. */
  public static UnreadableException mismatch(String finding) {
    return new UnreadableException(
        finding + ". Make the table's schema and name mapping agree with the file", null);
  }

  static UnreadableException beyondLimit(String finding) {
    return new UnreadableException(finding, null);
  }

  public UnreadableException inColumn(String name) {
    return new UnreadableException("column " + name + ": " + getMessage(), this);
  }
}
