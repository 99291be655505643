package io.antigen.agent.speed.restassured;

import io.antigen.agent.weave.Rewrite;
import java.util.Arrays;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * RestAssured 5's request class is marked as intercepting its own calls, and intercepts none. The
 * mark alone makes Groovy look up each method by name every time.
 */
public final class DirectCalls implements Rewrite {
  private static final String MARK = "groovy/lang/GroovyInterceptable";

  @Override
  public byte[] apply(ClassLoader loader, String name, byte[] bytes) {
    if (!name.equals(RequestShortcuts.REQUEST)) {
      return null;
    }
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public void visit(
              int version, int access, String type, String generic, String parent, String[] roles) {
            String[] unmarked =
                Arrays.stream(roles)
                    .map(role -> role.equals(MARK) ? "groovy/lang/GroovyObject" : role)
                    .distinct()
                    .toArray(String[]::new);
            super.visit(version, access, type, generic, parent, unmarked);
          }
        },
        0);
    return writer.toByteArray();
  }
}
