package dev.frazil.flink.sink.internal.disk;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.flink.api.connector.sink2.InitContext;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folders for a task's scratch files. */
public record LocalDisk(List<Path> folders) {
  private static final Logger LOG = LoggerFactory.getLogger(LocalDisk.class);

  public static LocalDisk ofThisJvm() {
    return new LocalDisk(List.of(Path.of(System.getProperty("java.io.tmpdir"))));
  }

  /** Returns the TaskManager's {@code io.tmp.dirs}, which Flink's sink API does not tell. */
  public static LocalDisk of(InitContext context) {
    try {
      Method getter = context.getClass().getSuperclass().getDeclaredMethod("getRuntimeContext");
      getter.setAccessible(true);
      String[] folders =
          ((StreamingRuntimeContext) getter.invoke(context))
              .getTaskManagerRuntimeInfo()
              .getTmpDirectories();
      return new LocalDisk(Arrays.stream(folders).map(Path::of).toList());
    } catch (ReflectiveOperationException | RuntimeException e) {
      LOG.warn("Cannot find io.tmp.dirs, so the sink's scratch files go to java.io.tmpdir", e);
      return ofThisJvm();
    }
  }

  public ScratchFile newFile() throws IOException {
    return new ScratchFile(folders.get(ThreadLocalRandom.current().nextInt(folders.size())));
  }
}
