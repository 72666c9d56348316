/** Single downloads and uploads, and what happens when they fail. */
@NullMarked
package dev.frazil.io.internal.request;

import org.jspecify.annotations.NullMarked;
