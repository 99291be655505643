package io.antigen.agent.isolation.files;

import com.google.common.collect.MapMaker;
import io.antigen.agent.guard.Guard;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.weave.MethodHooks;
import io.antigen.agent.weave.Transformer;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;

/**
 * A write to a shared mapping changes the file with no system call. So once a JVM has such a
 * mapping, the `put` methods of direct buffers refuse a replay that has inherited it.
 */
final class SharedMappings {
  private static final List<String> ELEMENT_TYPES =
      List.of("Char", "Short", "Int", "Long", "Float", "Double");

  private final OpenFiles openFiles;
  private final MethodHooks hooks;
  private final Map<Buffer, OpenFile> mappings = new MapMaker().weakKeys().makeMap();
  private boolean hooked;

  SharedMappings(OpenFiles openFiles, MethodHooks hooks) {
    this.openFiles = openFiles;
    this.hooks = hooks;
  }

  void register(Buffer mapping, OpenFile file) {
    mappings.put(mapping, file);
    installHooks();
  }

  // Not at start-up: they slow down every direct buffer, and few JVMs map a file for writing.
  private synchronized void installHooks() {
    if (hooked) {
      return;
    }
    hooked = true;
    List<String> owners =
        new ArrayList<>(List.of("java/nio/ByteBuffer", "java/nio/DirectByteBuffer"));
    for (String type : ELEMENT_TYPES) {
      owners.add("java/nio/" + type + "Buffer");
      owners.add("java/nio/Direct" + type + "BufferS");
      owners.add("java/nio/Direct" + type + "BufferU");
      owners.add("java/nio/ByteBufferAs" + type + "BufferB");
      owners.add("java/nio/ByteBufferAs" + type + "BufferL");
    }
    for (String owner : owners) {
      hooks.before(owner, (buffer, arguments) -> checkWrite((Buffer) buffer), "put", "compact(");
    }
    Transformer.revisit(loaded -> owners.contains(Type.getInternalName(loaded)));
  }

  /** Slices and views are recognized by their address. */
  private void checkWrite(Buffer buffer) {
    if (buffer.isDirect() && Guard.applies()) {
      long address = Members.get(buffer, "address");
      mappings.forEach(
          (mapping, file) -> {
            long offset = address - Members.<Long>get(mapping, "address");
            if (offset >= 0 && offset < mapping.capacity()) {
              openFiles.prepareWrite(file);
            }
          });
    }
  }
}
