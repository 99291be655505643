package io.antigen.agent.state;

/** An immutable value of a root that the agent defines. Equal values are the same state. */
public interface StateValue {}
