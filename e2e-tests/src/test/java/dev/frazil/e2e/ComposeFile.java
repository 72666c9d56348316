package dev.frazil.e2e;

import dev.frazil.e2e.cluster.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** docker-compose.yml, with each container's address turned into a free loopback port. */
final class ComposeFile {
  private final Map<String, Map<String, Object>> services;
  private final Map<String, String> ports = new HashMap<>();
  private final Pattern address;

  @SuppressWarnings("unchecked")
  ComposeFile() throws IOException {
    Object file =
        new Load(LoadSettings.builder().build())
            .loadFromString(Files.readString(Build.ROOT.resolve("docker-compose.yml")));
    services = ((Map<String, Map<String, Map<String, Object>>>) file).get("services");
    // This YAML library leaves merge keys to its caller.
    services.values().forEach(service -> map(service.get("<<")).forEach(service::putIfAbsent));
    address = Pattern.compile("(?:127.0.0.1|" + String.join("|", services.keySet()) + "):(\\d+)");
  }

  Map<String, Map<String, Object>> services() {
    return services;
  }

  String localPort(String containerPort) {
    return ports.computeIfAbsent(containerPort, port -> Integer.toString(Program.freePort()));
  }

  /** Makes a service's port stand for one that is already open. */
  void bind(String containerPort, int localPort) {
    ports.put(containerPort, Integer.toString(localPort));
  }

  String localized(String text) {
    return address.matcher(text).replaceAll(match -> "127.0.0.1:" + localPort(match.group(1)));
  }

  List<String> list(String service, String key) {
    return ((List<?>) services.get(service).getOrDefault(key, List.of()))
        .stream().map(String::valueOf).toList();
  }

  Map<String, String> environment(String service) {
    Map<String, String> variables = new HashMap<>();
    map(services.get(service).get("environment"))
        .forEach((name, value) -> variables.put(name, localized(value.toString())));
    return variables;
  }

  /** Returns the properties that the catalog's and Kafka's images make of their variables. */
  Map<String, String> properties(String service) {
    String prefix = service + "_";
    Map<String, String> properties = new HashMap<>();
    environment(service)
        .forEach(
            (variable, value) -> {
              String name = variable.toLowerCase(Locale.ROOT);
              if (name.startsWith(prefix)) {
                properties.put(
                    name.substring(prefix.length()).replace("__", "-").replace('_', '.'), value);
              }
            });
    return properties;
  }

  @SuppressWarnings("unchecked")
  static Map<String, Object> map(Object node) {
    return node == null ? Map.of() : (Map<String, Object>) node;
  }
}
