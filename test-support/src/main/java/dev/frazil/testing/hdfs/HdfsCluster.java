package dev.frazil.testing.hdfs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/**
 * A name node and one data node on loopback ports. A module that uses it declares
 * hadoop-client-minicluster as a test dependency.
 */
public final class HdfsCluster implements AutoCloseable {
  private final MiniDFSCluster cluster;

  private HdfsCluster(MiniDFSCluster cluster) {
    this.cluster = cluster;
  }

  public static HdfsCluster start(Path folder) {
    Configuration configuration = new Configuration();
    for (String host :
        new String[] {
          "dfs.namenode.rpc-bind-host", "dfs.namenode.http-bind-host", "dfs.datanode.hostname"
        }) {
      configuration.set(host, "127.0.0.1");
    }
    try {
      MiniDFSCluster cluster =
          new MiniDFSCluster.Builder(configuration, folder.toFile()).numDataNodes(1).build();
      cluster.waitActive();
      return new HdfsCluster(cluster);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the root, {@code hdfs://127.0.0.1:PORT}, which a default Configuration can reach. */
  public String uri() {
    return "hdfs://127.0.0.1:" + cluster.getNameNodePort();
  }

  @Override
  public void close() {
    cluster.shutdown();
  }
}
