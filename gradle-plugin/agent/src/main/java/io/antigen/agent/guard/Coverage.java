package io.antigen.agent.guard;

import io.antigen.agent.jvm.Members;
import io.antigen.agent.link.Notices;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Faults lead tests down paths that the real run did not take. JaCoCo must not count those. */
final class Coverage {
  private final Map<boolean[], boolean[]> real = new IdentityHashMap<>();

  void begin() {
    real.clear();
    probes().forEach(probes -> real.put(probes, probes.clone()));
  }

  void end() {
    for (boolean[] probes : probes()) {
      Arrays.fill(probes, false);
      if (real.containsKey(probes)) {
        System.arraycopy(real.get(probes), 0, probes, 0, probes.length);
      }
    }
  }

  private static List<boolean[]> probes() {
    try {
      Object agent =
          Class.forName("org.jacoco.agent.rt.RT", true, ClassLoader.getSystemClassLoader())
              .getMethod("getAgent")
              .invoke(null);
      Object data = Members.call(agent, "getData");
      Object store = Members.get(data, "store");
      synchronized (store) {
        Collection<?> classes = Members.call(store, "getContents");
        return classes.stream().map(each -> Members.<boolean[]>call(each, "getProbes")).toList();
      }
    } catch (ReflectiveOperationException notRunning) {
      return List.of();
    } catch (LinkageError e) {
      Notices.add(
          "This version of JaCoCo is unknown to the agent, so replays count as coverage: " + e);
      return List.of();
    }
  }
}
