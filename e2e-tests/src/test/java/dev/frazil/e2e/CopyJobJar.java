package dev.frazil.e2e;

import dev.frazil.e2e.child.CopyJob;
import dev.frazil.e2e.cluster.FlinkInstallation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@link CopyJob} as a user would hand it to {@code flink run}. */
record CopyJobJar(Path file) {
  static CopyJobJar thin(Path folder) throws IOException {
    return write(folder.resolve("job.jar"), List.of());
  }

  /** Merges the bundle with the job's class. Flink unpacks the libraries from the jar's lib. */
  static CopyJobJar withBundle(Path folder, List<Path> libraries) throws IOException {
    return write(Files.copy(Build.BUNDLE, folder.resolve("job.jar")), libraries);
  }

  void run(FlinkInstallation flink, S3Lake lake, String from, String to)
      throws IOException, InterruptedException {
    List<String> arguments =
        new ArrayList<>(List.of("run", "-c", CopyJob.class.getName(), file.toString(), from, to));
    lake.catalogOptions().forEach((key, value) -> arguments.add(key + "=" + value));
    flink.flink(arguments.toArray(String[]::new));
  }

  private static CopyJobJar write(Path file, List<Path> libraries) throws IOException {
    String name = "/" + CopyJob.class.getName().replace('.', '/') + ".class";
    try (FileSystem jar =
            FileSystems.newFileSystem(file, Map.of("create", true, "noCompression", true));
        InputStream job = CopyJob.class.getResourceAsStream(name)) {
      Files.createDirectories(jar.getPath(name).getParent());
      Files.copy(job, jar.getPath(name));
      for (Path library : libraries) {
        Path lib = Files.createDirectories(jar.getPath("/lib"));
        Files.copy(library, lib.resolve(library.getFileName().toString()));
      }
    }
    return new CopyJobJar(file);
  }
}
