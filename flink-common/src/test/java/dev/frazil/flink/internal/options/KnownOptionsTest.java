package dev.frazil.flink.internal.options;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownOptionsTest {
  @ParameterizedTest
  @CsvSource({
    "monitor_interval, monitor-interval",
    "Monitor-Interval, monitor-interval",
    "monitorInterval, monitor-interval",
    "'monitor-interval ', monitor-interval",
    "monitor–interval, monitor-interval",
    "moniter-intervall, monitor-interval",
    "straeming, streaming",
    "write.upsert.enabeld, write.upsert.enabled",
    "write.distribution.mode, write.distribution-mode",
    "format_version, format-version",
    "frazil.io.retrys, frazil.io.retries"
  })
  void aTypoIsRefusedWithTheRightName(String typed, String meant) {
    assertThatThrownBy(() -> KnownOptions.refuseNearMisses(List.of(typed)))
        .hasMessageContainingAll("'" + typed + "'", "Did you mean '" + meant + "'?");
  }

  @Test
  void icebergsOwnPropertiesAndForeignOnesAreNoTypos() throws IllegalAccessException {
    List<String> keys = new ArrayList<>(List.of("owner", "tags", "comment", "limits"));
    for (Class<?> holder : List.of(TableProperties.class, CatalogProperties.class)) {
      for (Field field : holder.getFields()) {
        if (field.get(null) instanceof String key) {
          keys.add(key);
        }
      }
    }

    assertThatCode(() -> KnownOptions.refuseNearMisses(keys)).doesNotThrowAnyException();
  }

  @Test
  void aTypoInFlinksConfigurationIsRefused() {
    Configuration config = Configuration.fromMap(Map.of("connector.iceberg.straeming", "true"));

    assertThatThrownBy(() -> Options.of(Map.of(), config))
        .hasMessageContaining("Did you mean 'connector.iceberg.streaming'?");
  }

  @Test
  void aTablePropertyInAHintIsAnsweredWithItsOption() {
    assertThatThrownBy(() -> KnownOptions.refuseUnknown(List.of("write.upsert.enabled")))
        .hasMessageContaining("Did you mean 'upsert-enabled'?");
  }

  @Test
  void anUnknownFrazilKeyInFlinksConfigurationIsRefused() {
    Configuration config = Configuration.fromMap(Map.of("frazil.turbo", "true", "other.key", "1"));

    assertThatThrownBy(() -> Options.of(Map.of(), config)).hasMessageContaining("'frazil.turbo'");
  }
}
