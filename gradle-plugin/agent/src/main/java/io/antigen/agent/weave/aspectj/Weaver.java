package io.antigen.agent.weave.aspectj;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.aspectj.bridge.IMessage;
import org.aspectj.bridge.MessageHandler;
import org.aspectj.weaver.IClassFileProvider;
import org.aspectj.weaver.IUnwovenClassFile;
import org.aspectj.weaver.IWeaveRequestor;
import org.aspectj.weaver.bcel.BcelWeaver;
import org.aspectj.weaver.bcel.BcelWorld;
import org.aspectj.weaver.bcel.UnwovenClassFile;

/**
 * Runs AspectJ on one class. It is driven directly, not as a load-time weaver, so it reads no
 * aop.xml, prints nothing, and cannot be configured by accident along with the user's.
 */
final class Weaver implements IClassFileProvider, IWeaveRequestor {
  private final UnwovenClassFile input;
  private final List<IUnwovenClassFile> outputs = new ArrayList<>();

  private Weaver(UnwovenClassFile input) {
    this.input = input;
  }

  /** The woven class and the closures that it needs, by internal name. */
  static Map<String, byte[]> weave(ClassLoader loader, String aspect, String name, byte[] bytes) {
    MessageHandler messages = new MessageHandler();
    BcelWorld world = new BcelWorld(loader, messages, null);
    world.setBehaveInJava5Way(true);
    world.setXnoInline(true);
    world.getLint().setAll("ignore");
    BcelWeaver weaver = new BcelWeaver(world);
    weaver.addLibraryAspect(aspect);
    weaver.prepareForWeave();

    String dotted = name.replace('/', '.');
    Weaver run = new Weaver(new UnwovenClassFile(name, dotted, GeneratedNames.hideOthers(bytes)));
    // Otherwise it reads the class from the class path, without what other agents have done to it.
    world.addSourceObjectType(dotted, run.input.getBytes(), false);
    try {
      weaver.weave(run);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (messages.hasAnyMessage(IMessage.ERROR, true)) {
      throw new IllegalStateException(messages.getErrors()[0].getMessage());
    }
    Map<String, byte[]> classes = new HashMap<>();
    for (IUnwovenClassFile output : run.outputs) {
      classes.put(
          GeneratedNames.settle(output.getClassName().replace('.', '/')),
          GeneratedNames.settle(output.getBytes()));
    }
    return classes;
  }

  @Override
  public Iterator<UnwovenClassFile> getClassFileIterator() {
    return List.of(input).iterator();
  }

  @Override
  public IWeaveRequestor getRequestor() {
    return this;
  }

  @Override
  public boolean isApplyAtAspectJMungersOnly() {
    return false;
  }

  @Override
  public void acceptResult(IUnwovenClassFile result) {
    outputs.add(result);
  }

  @Override
  public void processingReweavableState() {}

  @Override
  public void addingTypeMungers() {}

  @Override
  public void weavingAspects() {}

  @Override
  public void weavingClasses() {}

  @Override
  public void weaveCompleted() {}
}
