package dev.frazil.flink.maintenance.internal.flow;

import dev.frazil.flink.maintenance.internal.plan.MaintenancePlan;
import dev.frazil.flink.maintenance.internal.plan.Report;
import java.util.UUID;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.connector.sink2.CommittableMessage;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.runtime.partitioner.GlobalPartitioner;
import org.apache.flink.streaming.runtime.partitioner.RebalancePartitioner;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;

/** Adds maintenance to a job: one trigger, then the rewriters, then one finisher. */
public final class MaintenanceFlow {
  private MaintenanceFlow() {}

  /**
   * Returns a stream of {@link Report}s, for {@link Messages#decode}.
   *
   * @param input what the mode says; it also keeps maintenance running for as long as it lasts
   */
  public static DataStream<byte[]> attach(DataStream<Long> input, MaintenancePlan plan, Mode mode) {
    return attach(input, plan, mode, newLock());
  }

  /** Adds maintenance behind a sink's committer, which then gives way to compaction. */
  public static <T> void attachBehind(
      DataStream<CommittableMessage<T>> committed, MaintenancePlan plan, Mode mode) {
    String lock = newLock();
    attach(
        committed
            .map(new CommitterGate<>(lock), Types.LONG)
            .name("Committed checkpoints")
            .uid("committed-checkpoints"),
        plan,
        mode,
        lock);
  }

  private static String newLock() {
    return "frazil-maintenance-" + UUID.randomUUID();
  }

  private static DataStream<byte[]> attach(
      DataStream<Long> input, MaintenancePlan plan, Mode mode, String lock) {
    SingleOutputStreamOperator<byte[]> work =
        alone(
            add(
                input,
                new GlobalPartitioner<>(),
                "trigger",
                new TriggerOperator(plan, mode, lock)));
    SingleOutputStreamOperator<byte[]> done =
        add(work, new RebalancePartitioner<>(), "rewriter", new RewriteOperator(plan, mode, lock));
    if (plan.rewrite() == null) {
      alone(done);
    } else if (plan.parallelism() != null) {
      done.setParallelism(plan.parallelism());
    }
    return alone(
        add(done, new GlobalPartitioner<>(), "finisher", new FinishOperator(plan, mode, lock)));
  }

  private static <T> SingleOutputStreamOperator<byte[]> add(
      DataStream<T> input,
      StreamPartitioner<T> routing,
      String name,
      BackgroundOperator<T> operator) {
    // A message that a checkpoint stored would come back after its run had been given up.
    routing.disableUnalignedCheckpoints();
    SingleOutputStreamOperator<byte[]> added =
        new DataStream<>(
                input.getExecutionEnvironment(),
                new PartitionTransformation<>(input.getTransformation(), routing))
            .transform(
                "Maintenance " + name,
                PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO,
                operator)
            .uid(uid(input, name));
    String slots = operator.plan.slotSharingGroup();
    return slots == null ? added : added.slotSharingGroup(slots);
  }

  /** The operators have no state, so a uid need only be there, for jobs that insist on one. */
  private static String uid(DataStream<?> input, String name) {
    return "maintenance-%s-%d"
        .formatted(name, input.getExecutionEnvironment().getTransformations().size());
  }

  private static <T> SingleOutputStreamOperator<T> alone(SingleOutputStreamOperator<T> operator) {
    return operator.setParallelism(1).setMaxParallelism(1);
  }
}
