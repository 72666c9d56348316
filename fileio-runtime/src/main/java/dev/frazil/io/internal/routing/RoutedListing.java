package dev.frazil.io.internal.routing;

import dev.frazil.io.internal.request.Requests;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** A listing is lazy, so its later pages are storage calls too. */
final class RoutedListing implements Iterator<FileInfo> {
  private static final int PAGE = 1000;

  private final Requests requests;
  private Iterator<FileInfo> source = Collections.emptyIterator();
  private Iterator<FileInfo> page;
  private boolean lastPage;

  RoutedListing(SupportsPrefixOperations io, String prefix, Requests requests) {
    this.requests = requests;
    this.page =
        requests.request(
            "list",
            prefix,
            () -> {
              source = io.listPrefix(prefix).iterator();
              return nextPage();
            });
  }

  @Override
  public boolean hasNext() {
    if (!page.hasNext() && !lastPage) {
      // An iterator that has failed can't be trusted to go on, so this is not retried.
      page = requests.routedUnchecked(() -> requests.counted(this::nextPage));
    }
    return page.hasNext();
  }

  @Override
  public FileInfo next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return page.next();
  }

  private Iterator<FileInfo> nextPage() {
    List<FileInfo> files = new ArrayList<>();
    while (files.size() < PAGE && source.hasNext()) {
      files.add(source.next());
    }
    lastPage = files.size() < PAGE;
    return files.iterator();
  }
}
