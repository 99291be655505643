package io.antigen.agent.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/**
 * Finds out what a method does with each static field. If adding to a clean-up list counted as
 * reading it, each wrong id would have all the later tests of its class run again.
 */
final class Uses {
  private static final Set<String> APPENDS =
      Set.of(
          "add(Ljava/lang/Object;)Z",
          "put(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;");

  private static final Set<String> HOLDERS =
      Set.of("java/lang/ThreadLocal", "java/util/concurrent/atomic/AtomicReference");

  private Uses() {}

  /** One for each instruction that gets or puts a static field, in order. */
  static List<Use> in(String owner, MethodNode method) {
    AbstractInsnNode[] code = method.instructions.toArray();
    boolean getsStatic =
        Arrays.stream(code).anyMatch(each -> each.getOpcode() == Opcodes.GETSTATIC);
    Set<AbstractInsnNode> appended =
        getsStatic && Arrays.stream(code).anyMatch(Uses::isAppend)
            ? appendedTo(owner, method)
            : Set.of();
    List<Use> uses = new ArrayList<>();
    for (AbstractInsnNode instruction : code) {
      if (instruction.getOpcode() == Opcodes.PUTSTATIC || isSetAtOnce(instruction)) {
        uses.add(Use.OVERWRITE);
      } else if (instruction.getOpcode() == Opcodes.GETSTATIC) {
        uses.add(appended.contains(instruction) ? Use.APPEND : Use.READ);
      }
    }
    return uses;
  }

  /** As in `LAST.set(response)`. An argument that is worked out first may read the old value. */
  private static boolean isSetAtOnce(AbstractInsnNode instruction) {
    return instruction.getOpcode() == Opcodes.GETSTATIC
        && instruction.getNext().getOpcode() == Opcodes.ALOAD
        && instruction.getNext().getNext() instanceof MethodInsnNode call
        && HOLDERS.contains(call.owner)
        && call.name.equals("set");
  }

  /** A call of `add`, or of a map's `put`, whose result is thrown away. */
  private static boolean isAppend(AbstractInsnNode instruction) {
    return instruction instanceof MethodInsnNode call
        && call.owner.startsWith("java/util/")
        && APPENDS.contains(call.name + call.desc)
        && call.getNext().getOpcode() == Opcodes.POP;
  }

  private static Set<AbstractInsnNode> appendedTo(String owner, MethodNode method) {
    Set<AbstractInsnNode> collections = new HashSet<>();
    try {
      Frame<SourceValue>[] frames = new Analyzer<>(new SourceInterpreter()).analyze(owner, method);
      for (int i = 0; i < frames.length; i++) {
        if (frames[i] != null && isAppend(method.instructions.get(i))) {
          int arguments = Type.getArgumentCount(((MethodInsnNode) method.instructions.get(i)).desc);
          collections.addAll(frames[i].getStack(frames[i].getStackSize() - 1 - arguments).insns);
        }
      }
    } catch (AnalyzerException e) {
      return Set.of();
    }
    return collections;
  }
}
