package io.antigen.agent.state;

import io.antigen.agent.weave.Bridge;
import io.antigen.agent.weave.Methods;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Makes a method report when it runs a `finally` for a failure, and when it catches an error. */
final class Handlers {
  private Handlers() {}

  static void probe(MethodNode method) {
    if (method.tryCatchBlocks.isEmpty()) {
      return;
    }
    boolean locks =
        Arrays.stream(method.instructions.toArray())
            .anyMatch(each -> each.getOpcode() == Opcodes.MONITORENTER);
    boolean hasResources = Methods.hasResources(method);
    Set<LabelNode> catches = new LinkedHashSet<>();
    Set<LabelNode> finallies = new LinkedHashSet<>();
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      if (block.type == null) {
        finallies.add(block.handler);
      } else if (block.type.equals("java/lang/Throwable")
          ? !hasResources
          : block.type.endsWith("Error")) {
        catches.add(block.handler);
      }
    }
    catches.forEach(handler -> probeCatch(method, handler));
    // A call in the handler that frees a monitor would keep the method from being compiled.
    if (!locks && !finallies.isEmpty()) {
      probeThrows(method);
      finallies.forEach(handler -> probeFinally(method, handler));
    }
  }

  private static void probeCatch(MethodNode method, LabelNode handler) {
    insertBefore(method, first(handler), call("recovered", "()V"));
  }

  // A handler covers its own first instruction, so the probe goes after that.
  private static void probeFinally(MethodNode method, LabelNode handler) {
    if (first(handler) instanceof VarInsnNode store && store.getOpcode() == Opcodes.ASTORE) {
      AbstractInsnNode next = store.getNext();
      while (next.getOpcode() < 0 && !(next instanceof FrameNode)) {
        next = next.getNext();
      }
      if (!(next instanceof FrameNode)) {
        insertBefore(method, next, new VarInsnNode(Opcodes.ALOAD, store.var), unwinding());
      }
    }
  }

  private static void probeThrows(MethodNode method) {
    for (AbstractInsnNode each : method.instructions.toArray()) {
      if (each.getOpcode() == Opcodes.ATHROW) {
        insertBefore(method, each, new InsnNode(Opcodes.ACONST_NULL), unwinding());
      }
    }
  }

  /** Frames name an unfinished object by the label of its `new`, which has to stay with that. */
  private static void insertBefore(
      MethodNode method, AbstractInsnNode place, AbstractInsnNode... probe) {
    Set<Object> labels = new HashSet<>();
    AbstractInsnNode before = place.getPrevious();
    for (; before != null && before.getOpcode() < 0; before = before.getPrevious()) {
      labels.add(before);
    }
    Arrays.stream(probe).forEach(each -> method.instructions.insertBefore(place, each));
    if (place.getOpcode() == Opcodes.NEW) {
      LabelNode moved = new LabelNode();
      method.instructions.insertBefore(place, moved);
      for (AbstractInsnNode each : method.instructions) {
        if (each instanceof FrameNode frame) {
          Stream.of(frame.local, frame.stack)
              .filter(Objects::nonNull)
              .forEach(types -> types.replaceAll(type -> labels.contains(type) ? moved : type));
        }
      }
    }
  }

  private static AbstractInsnNode first(LabelNode label) {
    AbstractInsnNode first = label;
    while (first.getOpcode() < 0) {
      first = first.getNext();
    }
    return first;
  }

  private static MethodInsnNode unwinding() {
    return call("unwinding", "(Ljava/lang/Object;)V");
  }

  private static MethodInsnNode call(String probe, String descriptor) {
    return new MethodInsnNode(Opcodes.INVOKESTATIC, Bridge.NAME, probe, descriptor, false);
  }
}
