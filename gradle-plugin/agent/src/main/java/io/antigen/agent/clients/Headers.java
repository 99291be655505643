package io.antigen.agent.clients;

import io.antigen.protocol.Header;
import java.util.List;

/** Makes and finds headers. */
public final class Headers {
  private Headers() {}

  public static Header of(String name, String value) {
    return Header.newBuilder().setName(name).setValue(value == null ? "" : value).build();
  }

  /** The first value of that name, or the empty string. */
  public static String first(List<Header> headers, String name) {
    for (Header header : headers) {
      if (header.getName().equalsIgnoreCase(name)) {
        return header.getValue();
      }
    }
    return "";
  }
}
