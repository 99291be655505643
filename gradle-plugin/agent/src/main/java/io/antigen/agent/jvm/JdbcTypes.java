package io.antigen.agent.jvm;

import java.util.Set;
import java.util.stream.Stream;

/** Recognizes database handles by name, since a modular application may lack java.sql. */
public final class JdbcTypes {
  private static final Set<String> INTERFACES =
      Set.of(
          "io.r2dbc.spi.Batch",
          "io.r2dbc.spi.Connection",
          "io.r2dbc.spi.ConnectionFactory",
          "io.r2dbc.spi.Statement",
          "java.sql.Connection",
          "java.sql.Driver",
          "java.sql.ResultSet",
          "java.sql.Statement",
          "javax.sql.CommonDataSource",
          "javax.sql.PooledConnection");

  private static final ClassValue<Boolean> HANDLES =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return INTERFACES.contains(type.getName())
              || Stream.concat(
                      Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                  .anyMatch(this::get);
        }
      };

  private JdbcTypes() {}

  /** Whether {@code type} is a driver, a data source, a connection, a statement or a result set. */
  public static boolean isDatabaseHandle(Class<?> type) {
    return HANDLES.get(type);
  }
}
