package dev.frazil.flink.maintenance.internal.rewrite;

/** Lets a compaction that has lost a race keep the job's own committer from winning the next. */
public interface RightOfWay {
  /** For a job that has no committer. */
  RightOfWay NONE =
      new RightOfWay() {
        @Override
        public void claim() {}

        @Override
        public void release() {}
      };

  /** Asks the committer to wait after its present commit. Does not wait for that. */
  void claim();

  void release();
}
