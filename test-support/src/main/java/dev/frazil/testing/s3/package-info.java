/** An S3 server for tests, and storage credentials that expire. */
@NullMarked
package dev.frazil.testing.s3;

import org.jspecify.annotations.NullMarked;
