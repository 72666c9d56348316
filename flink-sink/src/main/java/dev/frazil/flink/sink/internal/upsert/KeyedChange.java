package dev.frazil.flink.sink.internal.upsert;

import dev.frazil.flink.sink.internal.commit.CommitInput;
import dev.frazil.flink.sink.internal.commit.Landing;
import dev.frazil.flink.sink.internal.commit.TableChange;
import java.io.IOException;
import java.util.List;

/**
 * Another change, which also deletes the older rows of each key that its attachments list.
 *
 * @param rest an append or an overwrite
 */
public record KeyedChange(List<Integer> fieldIds, TableChange rest) implements TableChange {
  @Override
  public Landing begin(CommitInput input) throws IOException {
    return KeyedLanding.begin(this, input);
  }

  @Override
  public boolean commitsAtBarriers() {
    return rest.commitsAtBarriers();
  }

  @Override
  public boolean commitsWithoutFiles() {
    return rest.commitsWithoutFiles();
  }
}
