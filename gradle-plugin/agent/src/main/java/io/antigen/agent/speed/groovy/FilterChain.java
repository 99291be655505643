package io.antigen.agent.speed.groovy;

import groovy.lang.GroovyObject;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.weave.Hook;
import io.restassured.filter.Filter;
import io.restassured.filter.FilterContext;
import io.restassured.internal.RequestSpecificationImpl;
import io.restassured.specification.FilterableResponseSpecification;
import java.util.Iterator;

/**
 * Stands in for `FilterContextImpl.next(request, response)` where that is Groovy. One call site
 * serves every filter there, and Groovy learns of each change of filter by catching an exception.
 */
public final class FilterChain implements Hook {
  @Override
  public Object enter(Object context, Object[] arguments) {
    if (!(context instanceof GroovyObject && arguments[0] instanceof RequestSpecificationImpl)) {
      return arguments;
    }
    RequestSpecificationImpl request = (RequestSpecificationImpl) arguments[0];
    Object assertions = Members.get(context, "assertionClosure");
    Object properties = Members.get(context, "properties");
    Iterator<Filter> rest = Members.get(context, "filters");
    if (!rest.hasNext()) {
      return null;
    }
    Filter filter = rest.next();
    Object onward = request.newFilterContext(assertions, rest, properties);
    return filter.filter(
        request, (FilterableResponseSpecification) arguments[1], (FilterContext) onward);
  }
}
