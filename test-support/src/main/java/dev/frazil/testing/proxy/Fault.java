package dev.frazil.testing.proxy;

/** What the proxy does to one request. */
public enum Fault {
  NONE,
  /** Answers 503 SlowDown. The server never sees the request. */
  SLOW_DOWN,
  /** Answers 403 AccessDenied. The server never sees the request. */
  ACCESS_DENIED,
  /** Answers 400 ExpiredToken. The server never sees the request. */
  EXPIRED_TOKEN,
  /** Resets the connection. The server never sees the request. */
  CUT_CONNECTION,
  /**
   * Lets the server act, then ends the connection half-way through the reply's body. A reply with
   * no body, or with one of unknown length, is lost whole.
   */
  CUT_BODY
}
