package dev.frazil.flink.maintenance.internal.flow;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.apache.flink.util.InstantiationUtil;

/**
 * Encodes what the operators send each other. Java's serialization will do, since their edges are
 * aligned and so no message is ever stored.
 */
public final class Messages {
  private Messages() {}

  static byte[] encode(Serializable message) {
    try {
      return InstantiationUtil.serializeObject(message);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <T> T decode(byte[] bytes, Class<T> kind) {
    try {
      return kind.cast(InstantiationUtil.deserializeObject(bytes, Messages.class.getClassLoader()));
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("Cannot decode a " + kind.getSimpleName(), e);
    }
  }
}
