package dev.frazil.flink.internal.options;

import static org.apache.flink.configuration.ConfigOptions.key;

import dev.frazil.engine.internal.EngineChoice;

/** The sink's options. */
public final class WriteOptions {
  public static final Option<String> ENGINE =
      Option.everywhere(
          key("frazil.write.engine")
              .stringType()
              .defaultValue(EngineChoice.AUTO)
              .withDescription("The engine that writes files. Under auto, the first that can."));

  private WriteOptions() {}
}
