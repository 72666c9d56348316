package dev.frazil.benchmarks.driver.measure;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;

/** Records a few more of a contender's jobs with the flight recorder, and sums their samples up. */
public final class Profile {
  private static final int JOBS = 4;
  private static final int LINES = 20;
  private static final Pattern WAITING =
      Pattern.compile(
          "EPoll.*|Net\\.(poll|accept)|ProcessHandleImpl.*|FileInputStream\\.readBytes");

  private final Map<String, Integer> threads = new HashMap<>();
  private final Map<String, Integer> topFrames = new HashMap<>();
  private final Map<String, Integer> ownFrames = new HashMap<>();
  private final Map<String, Integer> nativeFrames = new HashMap<>();

  private Profile() {}

  /** Leaves the recordings in the folder, and returns their summary. */
  public static String take(Contender contender, Path folder, String name) throws IOException {
    Profile profile = new Profile();
    for (int job = 1; job <= JOBS; job++) {
      Path file = folder.resolve(name + "-" + job + ".jfr");
      contender.side().worker().recordNext(file);
      Sample sample = contender.job().run();
      System.err.printf(Locale.ROOT, "  recorded %s: %.2f s%n", file, sample.wallSeconds());
      // The first job pays for the recorder's start.
      if (job > 1) {
        RecordingFile.readAllEvents(file).forEach(profile::count);
      }
    }
    return section("Java samples by thread", profile.threads)
        + section("Java samples by top frame", profile.topFrames)
        + section("Java samples by innermost Frazil frame", profile.ownFrames)
        + section("Native samples, which are taken at a lower rate", profile.nativeFrames);
  }

  private void count(RecordedEvent event) {
    String kind = event.getEventType().getName();
    if (!kind.equals("jdk.ExecutionSample") && !kind.equals("jdk.NativeMethodSample")) {
      return;
    }
    List<RecordedFrame> frames = event.getStackTrace().getFrames();
    String top = name(frames.get(0));
    if (kind.equals("jdk.NativeMethodSample")) {
      if (!WAITING.matcher(top).matches()) {
        nativeFrames.merge(top, 1, Integer::sum);
      }
      return;
    }
    String thread = event.getThread("sampledThread").getJavaName();
    threads.merge(thread.replaceFirst("[-:\\[(#\\d\\s]*[:\\[(#\\d].*", ""), 1, Integer::sum);
    topFrames.merge(top, 1, Integer::sum);
    String own =
        frames.stream()
            .filter(frame -> frame.getMethod().getType().getName().startsWith("dev.frazil."))
            .map(Profile::name)
            .findFirst()
            .orElse("(none)");
    ownFrames.merge(own, 1, Integer::sum);
  }

  private static String name(RecordedFrame frame) {
    String type = frame.getMethod().getType().getName().replaceFirst("\\$\\$Lambda.*", "");
    return type.substring(type.lastIndexOf('.') + 1) + "." + frame.getMethod().getName();
  }

  private static String section(String title, Map<String, Integer> counts) {
    int total = counts.values().stream().mapToInt(Integer::intValue).sum();
    StringBuilder text = new StringBuilder("  %s (%d):%n".formatted(title, total));
    counts.entrySet().stream()
        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
        .limit(LINES)
        .filter(entry -> entry.getValue() * 100 >= total)
        .forEach(
            entry ->
                text.append(
                    String.format(
                        Locale.ROOT,
                        "  %5.1f%% %s%n",
                        100.0 * entry.getValue() / total,
                        entry.getKey())));
    return text.toString();
  }
}
