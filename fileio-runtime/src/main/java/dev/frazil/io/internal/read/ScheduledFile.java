package dev.frazil.io.internal.read;

import dev.frazil.io.ByteRange;
import dev.frazil.io.FileRead;
import dev.frazil.io.PendingRead;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One open file of a reader. The scheduler's lock guards the fields. */
final class ScheduledFile implements FileRead {
  final long order;
  final Set<Fetch> fetches = new HashSet<>();
  long heldBytes;

  private final ReadScheduler scheduler;
  private final String location;
  private final long length;

  ScheduledFile(ReadScheduler scheduler, String location, long length, long order) {
    this.scheduler = scheduler;
    this.location = location;
    this.length = length;
    this.order = order;
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public List<PendingRead> read(List<ByteRange> ranges) {
    for (ByteRange range : ranges) {
      if (range.offset() > length - range.length()) {
        throw new IllegalArgumentException(
            "Cannot read %d bytes at offset %d of %s, which has %d bytes."
                .formatted(range.length(), range.offset(), location, length));
      }
    }
    return scheduler.submit(this, ranges);
  }

  @Override
  public void close() {
    scheduler.close(this);
  }
}
