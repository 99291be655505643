package io.antigen.agent.candidate;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/**
 * Hides the classes of an earlier landed suite, which would otherwise let a candidate compile that
 * breaks the build once it has replaced them.
 */
final class CandidateFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
  private final Set<String> hidden;
  private final Map<URI, String> sources = new LinkedHashMap<>();

  CandidateFiles(StandardJavaFileManager standard, List<String> hidden) {
    super(standard);
    this.hidden = Set.copyOf(hidden);
  }

  Map<URI, String> sourceOfEachClass() {
    return sources;
  }

  @Override
  public Iterable<JavaFileObject> list(
      Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse)
      throws IOException {
    Iterable<JavaFileObject> all = super.list(location, packageName, kinds, recurse);
    if (location != StandardLocation.CLASS_PATH) {
      return all;
    }
    List<JavaFileObject> visible = new ArrayList<>();
    for (JavaFileObject file : all) {
      String name = inferBinaryName(location, file);
      int nested = name.indexOf('$');
      if (!hidden.contains(nested < 0 ? name : name.substring(0, nested))) {
        visible.add(file);
      }
    }
    return visible;
  }

  @Override
  public JavaFileObject getJavaFileForOutput(
      Location location, String className, JavaFileObject.Kind kind, FileObject source)
      throws IOException {
    JavaFileObject file = super.getJavaFileForOutput(location, className, kind, source);
    if (kind == JavaFileObject.Kind.CLASS && source != null) {
      sources.put(file.toUri(), source.getName());
    }
    return file;
  }
}
