/** A loopback HTTP proxy that counts requests, delays them and breaks them. */
@NullMarked
package dev.frazil.testing.proxy;

import org.jspecify.annotations.NullMarked;
