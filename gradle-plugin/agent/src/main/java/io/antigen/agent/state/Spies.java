package io.antigen.agent.state;

import io.antigen.agent.state.Part.Slot;
import io.antigen.agent.weave.Bridge;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Proxies that stand in for the parts of some roots during one run, and note its calls. */
public final class Spies {
  private record Swap(Slot slot, Object proxy, Object collection) {}

  private final Collection<Root> roots;
  private final List<Calls> all = new ArrayList<>();
  private final List<Swap> swaps = new ArrayList<>();

  public Spies(Collection<Root> roots) {
    this.roots = roots;
  }

  /** Returns whether there is any part to spy on. */
  public boolean install() {
    // The JIT may have folded a static final field into code, so its readers ask the bridge.
    Map<Object, Object> forStatics = new IdentityHashMap<>();
    for (Part part : Part.in(roots).values()) {
      Calls calls = new Calls(part);
      all.add(calls);
      for (Slot slot : part.slots) {
        Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {slot.field().getType()}, calls);
        if (slot.holder() == null && Modifier.isFinal(slot.field().getModifiers())) {
          forStatics.put(part.get(), proxy);
        } else {
          swaps.add(new Swap(slot, proxy, part.get()));
          Shape.force(slot.field(), slot.holder(), proxy);
        }
      }
    }
    Bridge.set("spies", (UnaryOperator<Object>) real -> forStatics.getOrDefault(real, real));
    return !all.isEmpty();
  }

  public void remove() {
    Bridge.set("spies", null);
    for (Swap swap : swaps) {
      if (Shape.read(swap.slot.field(), swap.slot.holder()) == swap.proxy) {
        Shape.force(swap.slot.field(), swap.slot.holder(), swap.collection);
      }
    }
    // A copy made meanwhile would lack what is behind a proxy.
    roots.forEach(root -> root.latest = null);
  }

  /**
   * By collection, the calls that tell all that the run did with it.
   *
   * @param rewind puts back the state that the run started from
   */
  public Map<Object, Calls> findings(Runnable rewind) {
    Map<Object, Part> left = Part.in(roots);
    all.removeIf(calls -> !wholes(left.get(calls.part.get())).equals(calls.part.wholes()));
    all.forEach(Calls::ended);
    rewind.run();
    Map<Object, Calls> findings = new IdentityHashMap<>();
    all.stream().filter(Calls::settle).forEach(calls -> findings.put(calls.part.get(), calls));
    return findings;
  }

  private static Set<Root> wholes(Part part) {
    return part == null ? Set.of() : part.wholes();
  }
}
