package io.antigen.agent.clients;

import io.antigen.agent.http.Tap;
import io.antigen.protocol.Request;
import org.aspectj.lang.ProceedingJoinPoint;

/**
 * The part of a library's support that names the library's types. It is loaded as a guest of the
 * library's class loader; the aspect that calls it cannot be.
 */
public interface Adapter {
  /** Stands in for the method that sends one request and reads the head of its response. */
  Object exchange(ProceedingJoinPoint call, Tap tap) throws Throwable;

  /** Stands in, during a replay, for the step at which the client would get a connection. */
  Object stayOffline(ProceedingJoinPoint call) throws Throwable;

  /** The method and URL of the request that a method which both connects and sends was given. */
  Request.Builder target(ProceedingJoinPoint call);
}
