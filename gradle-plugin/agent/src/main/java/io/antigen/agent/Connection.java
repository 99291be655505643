package io.antigen.agent;

import io.antigen.agent.session.JvmStateFile;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/**
 * The private file that the agent is attached with. It holds all that is needed before the first
 * test, so that no test waits for the daemon.
 *
 * @param cache a folder that outlives the build, for woven classes
 * @param privateDirectory holds this file, and is removed when the simulation ends
 * @param authorize whether the daemon must allow each real request
 * @param mockAdminPaths how the paths start of calls that only set up a mock server
 * @param shardIndex counted from 1
 */
public record Connection(
    int port,
    String token,
    String simulation,
    Path cache,
    Path privateDirectory,
    Path jvmStateDirectory,
    boolean authorize,
    List<String> mockAdminPaths,
    int shardIndex,
    int shardCount) {

  /** Empty in a build tool's daemon that has outlived the run that it was started under. */
  static Optional<Connection> read(Path file) {
    Properties values = new Properties();
    try (Reader reader = Files.newBufferedReader(file)) {
      values.load(reader);
    } catch (IOException e) {
      return Optional.empty();
    }
    return Optional.of(
        new Connection(
            Integer.parseInt(values.getProperty("port")),
            values.getProperty("token"),
            values.getProperty("simulation"),
            Path.of(values.getProperty("cache")),
            file.toAbsolutePath().getParent(),
            JvmStateFile.getDirectory(file),
            Boolean.parseBoolean(values.getProperty("authorize")),
            Arrays.stream(values.getProperty("mock_admin_paths", "").split(" "))
                .filter(path -> !path.isEmpty())
                .toList(),
            Integer.parseInt(values.getProperty("shard_index", "1")),
            Integer.parseInt(values.getProperty("shard_count", "1"))));
  }
}
