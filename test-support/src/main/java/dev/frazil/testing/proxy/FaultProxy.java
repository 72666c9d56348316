package dev.frazil.testing.proxy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * An HTTP/1.1 proxy in front of a server on this machine. Requests pass byte for byte, so their
 * signatures hold. Its settings can change at any time, and each replaces the last of its kind.
 */
public final class FaultProxy implements AutoCloseable {
  private final InetSocketAddress upstream;
  private final ServerSocketChannel listener;
  private final ExecutorService threads = Executors.newCachedThreadPool(FaultProxy::newThread);
  private final List<ProxiedRequest> requests = new ArrayList<>();
  private final Map<Fault, Integer> injected = new EnumMap<>(Fault.class);
  private int inFlight;
  private int peakInFlight;
  private volatile Function<ProxiedRequest, Duration> delays = request -> Duration.ZERO;
  private volatile Function<ProxiedRequest, Fault> faults = request -> Fault.NONE;
  private volatile Predicate<ProxiedRequest> admitted = request -> true;

  private FaultProxy(InetSocketAddress upstream) throws IOException {
    this.upstream = upstream;
    this.listener =
        ServerSocketChannel.open()
            .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
  }

  public static FaultProxy start(URI upstream) {
    try {
      FaultProxy proxy =
          new FaultProxy(new InetSocketAddress(upstream.getHost(), upstream.getPort()));
      proxy.threads.execute(proxy::accept);
      return proxy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public URI endpoint() {
    return URI.create("http://127.0.0.1:" + listener.socket().getLocalPort());
  }

  /** Adds this much to the time to the first byte of each reply. */
  public FaultProxy delay(Duration delay) {
    return delay(request -> delay);
  }

  public FaultProxy delay(Function<ProxiedRequest, Duration> delays) {
    this.delays = delays;
    return this;
  }

  public FaultProxy inject(Function<ProxiedRequest, Fault> faults) {
    this.faults = faults;
    return this;
  }

  /** Gives this share of all requests one of the faults, in a sequence that the seed fixes. */
  public FaultProxy injectRandomly(double share, long seed, Fault... kinds) {
    Random random = new Random(seed);
    return inject(
        request -> {
          double draw = random.nextDouble();
          return draw < share ? kinds[(int) (draw / share * kinds.length)] : Fault.NONE;
        });
  }

  /** Gives the fault to every nth of the requests that match. */
  public FaultProxy injectEvery(int n, Fault fault, Predicate<ProxiedRequest> matches) {
    AtomicLong seen = new AtomicLong();
    return inject(
        request -> matches.test(request) && seen.incrementAndGet() % n == 0 ? fault : Fault.NONE);
  }

  /** Answers all other requests with {@link Fault#EXPIRED_TOKEN}. */
  public FaultProxy admitOnly(Predicate<ProxiedRequest> admitted) {
    this.admitted = admitted;
    return this;
  }

  public synchronized List<ProxiedRequest> requests() {
    return List.copyOf(requests);
  }

  public List<ProxiedRequest> requests(String method, String pathSuffix) {
    return requests().stream().filter(request -> request.is(method, pathSuffix)).toList();
  }

  public synchronized int injected(Fault fault) {
    return injected.getOrDefault(fault, 0);
  }

  /** Returns how many requests have arrived and not yet been answered in full. */
  public synchronized int inFlight() {
    return inFlight;
  }

  public synchronized int peakInFlight() {
    return peakInFlight;
  }

  /** Forgets the requests and counts so far. The settings stay. */
  public synchronized void resetCounts() {
    requests.clear();
    injected.clear();
    peakInFlight = inFlight;
  }

  @Override
  public void close() {
    // An interrupt closes the channel that a thread waits on.
    threads.shutdownNow();
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  synchronized void started(ProxiedRequest request) {
    requests.add(request);
    inFlight++;
    peakInFlight = Math.max(peakInFlight, inFlight);
  }

  synchronized void finished() {
    inFlight--;
  }

  /** Waits out the request's delay, and returns its fate. */
  Fault decide(ProxiedRequest request) throws InterruptedException {
    Fault fault = admitted.test(request) ? faults.apply(request) : Fault.EXPIRED_TOKEN;
    synchronized (this) {
      injected.merge(fault, 1, Integer::sum);
    }
    Thread.sleep(delays.apply(request).toMillis());
    return fault;
  }

  private void accept() {
    try {
      while (true) {
        SocketChannel client = listener.accept();
        threads.execute(new ProxyConnection(this, client, upstream));
      }
    } catch (IOException | RejectedExecutionException expected) {
      // The proxy was closed.
    }
  }

  private static Thread newThread(Runnable task) {
    Thread thread = new Thread(task, "fault-proxy");
    thread.setDaemon(true);
    return thread;
  }
}
