package io.antigen.agent.weave.aspectj;

import java.util.function.UnaryOperator;
import org.objectweb.asm.Attribute;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/**
 * Every AspectJ weaver gives what it generates the same names, so two that advise one class
 * collide. The other's names are hidden while ours weaves; then ours get names of their own.
 */
final class GeneratedNames {
  private enum Mark {
    CLOSURE("$AjcClosure", "$HiddenClosure", "$AntigenClosure"),
    MEMBER("ajc$", "hidden$", "antigen$"),
    BODY("_aroundBody", "_hiddenBody", "_antigenBody");

    final String usual;
    final String hidden;
    final String ours;

    Mark(String usual, String hidden, String ours) {
      this.usual = usual;
      this.hidden = hidden;
      this.ours = ours;
    }
  }

  private GeneratedNames() {}

  static byte[] hideOthers(byte[] bytes) {
    return rename(bytes, GeneratedNames::hide);
  }

  static byte[] settle(byte[] bytes) {
    return rename(bytes, GeneratedNames::settle);
  }

  static String settle(String name) {
    for (Mark mark : Mark.values()) {
      name = name.replace(mark.usual, mark.ours).replace(mark.hidden, mark.usual);
    }
    return name;
  }

  private static String hide(String name) {
    for (Mark mark : Mark.values()) {
      name = name.replace(mark.usual, mark.hidden);
    }
    return name;
  }

  private static byte[] rename(byte[] bytes, UnaryOperator<String> names) {
    Remapper remapper =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String name) {
            return names.apply(name);
          }

          @Override
          public String mapMethodName(String owner, String name, String descriptor) {
            return names.apply(name);
          }

          @Override
          public String mapFieldName(String owner, String name, String descriptor) {
            return names.apply(name);
          }
        };
    ClassWriter writer = new ClassWriter(0);
    ClassRemapper copier =
        new ClassRemapper(writer, remapper) {
          // A weaver that finds another's record of the original class starts again from that.
          @Override
          public void visitAttribute(Attribute attribute) {}
        };
    new ClassReader(bytes).accept(copier, 0);
    return writer.toByteArray();
  }
}
