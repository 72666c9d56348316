package dev.frazil.flink.sink.internal;

import dev.frazil.flink.sink.internal.change.RowChangeWriter;
import dev.frazil.flink.sink.internal.commit.PendingCommit;
import dev.frazil.flink.sink.internal.write.RowWriter;
import dev.frazil.flink.sink.internal.write.WriterPlan;
import dev.frazil.flink.sink.internal.write.WrittenFiles;
import org.apache.flink.api.common.SupportsConcurrentExecutionAttempts;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.connector.sink2.SupportsPostCommitTopology;
import org.apache.flink.streaming.api.connector.sink2.SupportsPreCommitTopology;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * The sink of a DELETE or an UPDATE: other writers in front of the usual commit.
 *
 * @param newRows how an UPDATE's rows are written; null for a DELETE
 * @param fileField where a row's file and position start
 */
record RowChangeSink(TwoPhaseSink usual, @Nullable WriterPlan newRows, int fileField)
    implements Sink<RowData>,
        SupportsCommitter<PendingCommit>,
        SupportsPreCommitTopology<WrittenFiles, PendingCommit>,
        SupportsPostCommitTopology<PendingCommit>,
        SupportsConcurrentExecutionAttempts {
  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) {
    TaskInfo task = context.getTaskInfo();
    return new RowChangeWriter(
        usual.target(),
        usual.commits().stagingFolder(),
        fileField,
        newRows == null
            ? null
            : new RowWriter(
                usual.target(),
                newRows,
                context.metricGroup(),
                task.getIndexOfThisSubtask(),
                task.getAttemptNumber()));
  }

  @Override
  public DataStream<CommittableMessage<PendingCommit>> addPreCommitTopology(
      DataStream<CommittableMessage<WrittenFiles>> written) {
    return usual.addPreCommitTopology(written);
  }

  @Override
  public Committer<PendingCommit> createCommitter(CommitterInitContext context) {
    return usual.createCommitter(context);
  }

  @Override
  public void addPostCommitTopology(DataStream<CommittableMessage<PendingCommit>> committed) {
    usual.addPostCommitTopology(committed);
  }

  @Override
  public SimpleVersionedSerializer<WrittenFiles> getWriteResultSerializer() {
    return usual.getWriteResultSerializer();
  }

  @Override
  public SimpleVersionedSerializer<PendingCommit> getCommittableSerializer() {
    return usual.getCommittableSerializer();
  }
}
