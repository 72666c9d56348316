package dev.frazil.benchmarks.driver.workloads;

import java.util.LinkedHashMap;
import java.util.Map;

/** The list of workloads. */
public final class Workloads {
  private Workloads() {}

  public static Map<String, Workload> byName() {
    Map<String, Workload> workloads = new LinkedHashMap<>();
    workloads.put("scan", new Scan());
    workloads.put("scan-floor", new ScanFloor());
    workloads.put("write", new Write());
    workloads.put("s3-small-files", new S3SmallFiles());
    workloads.put("s3-large-files", new S3LargeFiles());
    workloads.put("arrow-threads", new ArrowThreads());
    return workloads;
  }
}
