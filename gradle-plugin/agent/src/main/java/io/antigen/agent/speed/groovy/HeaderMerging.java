package io.antigen.agent.speed.groovy;

import io.antigen.agent.weave.Hook;
import io.restassured.config.HeaderConfig;
import io.restassured.http.Header;
import io.restassured.internal.RequestSpecificationImpl;
import java.util.ArrayList;
import java.util.List;

/**
 * Stands in for `removeMergedHeadersIfNeeded(headers)`, which goes through all of a request's
 * headers in Groovy closures each time that one is added.
 */
public final class HeaderMerging implements Hook {
  @Override
  public Object enter(Object request, Object[] arguments) {
    HeaderConfig config =
        ((RequestSpecificationImpl) request).restAssuredConfig().getHeaderConfig();
    List<Header> kept = new ArrayList<>();
    for (Object each : (List<?>) arguments[0]) {
      Header header = (Header) each;
      if (config.shouldOverwriteHeaderWithName(header.getName())) {
        kept.removeIf(header::hasSameNameAs);
      }
      kept.add(header);
    }
    return kept;
  }
}
