/** The only code that links against JUnit. A guest loader loads it beside the user's own JUnit. */
package io.antigen.agent.junit.jupiter;
