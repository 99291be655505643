/** Small programs with which the daemon compiles and runs a generated suite, with no build tool. */
package io.antigen.agent.candidate;
