package dev.frazil.e2e.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;

/** A session cluster whose JobManager and TaskManagers are processes. */
public final class FlinkCluster implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern JOB_ID = Pattern.compile("Job ?ID:? ([0-9a-f]{32})");

  private final FlinkInstallation flink;
  private final Program jobManager;
  private final Map<String, Program> taskManagers = new LinkedHashMap<>();
  private int started;

  /** Returns at once, so that a test can prepare its tables while the processes start. */
  public FlinkCluster(FlinkInstallation flink, int taskManagers) throws IOException {
    this.flink = flink;
    this.jobManager = flink.start("", "jobmanager.sh", "start-foreground");
    for (int i = 0; i < taskManagers; i++) {
      startTaskManager();
    }
  }

  /** Returns the jobs that a client says it has submitted. */
  public static List<String> jobsIn(String clientOutput) {
    return JOB_ID.matcher(clientOutput).results().map(match -> match.group(1)).toList();
  }

  public void startTaskManager() throws IOException {
    String id = "taskmanager-" + ++started;
    taskManagers.put(
        id,
        flink.start("", "taskmanager.sh", "start-foreground", "-Dtaskmanager.resource-id=" + id));
  }

  public void awaitTaskManagers() {
    await(
        "the TaskManagers",
        () -> get("/taskmanagers").findValuesAsText("id").containsAll(taskManagers.keySet()));
  }

  /** Kills, with no warning, the TaskManager that runs the first subtask of an operator. */
  public void killTaskManagerOf(String job, String operator) {
    for (JsonNode vertex : get("/jobs/" + job).path("vertices")) {
      if (vertex.path("name").asText().contains(operator)) {
        JsonNode tasks = get("/jobs/%s/vertices/%s".formatted(job, vertex.path("id").asText()));
        taskManagers.remove(tasks.at("/subtasks/0/taskmanager-id").asText()).close();
        return;
      }
    }
    throw new AssertionError("No operator " + operator + " in " + get("/jobs/" + job));
  }

  /** Returns the JobManager and the live TaskManagers by name. */
  public Map<String, Program> processes() {
    Map<String, Program> all = new LinkedHashMap<>(Map.of("jobmanager", jobManager));
    all.putAll(taskManagers);
    return all;
  }

  /** Returns the stack traces of the failures that a job has met. */
  public List<String> failures(String job) {
    List<String> traces = new ArrayList<>();
    get("/jobs/" + job + "/exceptions")
        .at("/exceptionHistory/entries")
        .forEach(entry -> traces.add(entry.path("stacktrace").asText()));
    return traces;
  }

  /** Asks Flink's REST API. The node is missing if there is no answer. */
  public JsonNode get(String path) {
    try (InputStream reply = URI.create(flink.restAddress() + path).toURL().openStream()) {
      return JSON.readTree(reply);
    } catch (IOException noAnswer) {
      return MissingNode.getInstance();
    }
  }

  /** Waits for a condition, but not if a process or a job has failed for good. */
  public void await(String what, Callable<Boolean> condition) {
    Awaitility.await(what)
        .atMost(Duration.ofMinutes(3))
        .pollInterval(Duration.ofMillis(300))
        .failFast(this::requireHealth)
        .until(condition);
  }

  private void requireHealth() throws IOException {
    for (Program process : processes().values()) {
      process.requireAlive();
    }
    for (JsonNode job : get("/jobs").path("jobs")) {
      if (job.path("status").asText().equals("FAILED")) {
        throw new AssertionError("A job has failed: " + failures(job.path("id").asText()));
      }
    }
  }

  @Override
  public void close() {
    processes().values().forEach(Program::close);
  }
}
