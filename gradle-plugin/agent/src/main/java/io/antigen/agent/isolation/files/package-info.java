/**
 * Replays never change the real file system. {@code FileHistory} records each file's versions
 * during the real run. {@code FileOverlay} shows a replay the versions that its step saw, and
 * redirects its changes to a scratch directory. {@code FileRouter} chooses between the two for each
 * call that {@code CallInterceptor} intercepts, and {@code OpenFiles} does so for open streams.
 */
package io.antigen.agent.isolation.files;
