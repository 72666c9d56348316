package dev.frazil.shell.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "-- one\nSELECT 1\n",
        "-- one\r\nSELECT 1\r\n",
        "-- one\rSELECT 1\r",
        "\uFEFF-- one\nSELECT 1"
      })
  void readsAScriptAsAnyEditorSavesIt(String text, @TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("script.sql"), text);

    assertThat(Scripts.read(file.toString())).isEqualTo("-- one\nSELECT 1;\n");
  }
}
