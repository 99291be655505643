package io.antigen.agent.jvm;

import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipFile;

/** Tells the user's own classes from those of libraries. */
public final class Project {
  private static final Map<String, Boolean> BUILT_HERE = new ConcurrentHashMap<>();
  private static final Set<String> TEST_ORIGINS = ConcurrentHashMap.newKeySet();
  private static final Map<String, String> TEST_CLASS_ORIGINS = new ConcurrentHashMap<>();
  private static final Set<String> NAMES = ConcurrentHashMap.newKeySet();

  private static final ClassValue<String> ORIGINS =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> type) {
          return origin(type.getName().replace('.', '/'), type.getProtectionDomain());
        }
      };

  private Project() {}

  public static boolean isAgent(String internalName) {
    return internalName.startsWith("io/antigen/agent/")
        || internalName.startsWith("io/antigen/shaded/")
        || internalName.startsWith("io/antigen/protocol/");
  }

  public static boolean contains(Class<?> type) {
    return isOwn(ORIGINS.get(type));
  }

  /** For a class that is being loaded, once {@link #loading} has seen it. */
  public static boolean contains(String internalName) {
    return NAMES.contains(internalName);
  }

  public static boolean isTestCode(Class<?> type) {
    return TEST_ORIGINS.contains(ORIGINS.get(type));
  }

  public static void loading(String internalName, ProtectionDomain domain) {
    if (isOwn(origin(internalName, domain))) {
      NAMES.add(internalName);
    }
  }

  /** Notes a test class, and says whether that has added classes to the project. */
  public static boolean adopt(Class<?> testClass) {
    boolean known = contains(testClass);
    String origin = ORIGINS.get(testClass);
    TEST_CLASS_ORIGINS.put(testClass.getName(), origin);
    return !origin.isEmpty() && TEST_ORIGINS.add(origin) && !known;
  }

  /** The code source of a class that was passed to {@link #adopt}, or else an empty string. */
  public static String getTestClassOrigin(String className) {
    return TEST_CLASS_ORIGINS.getOrDefault(className, "");
  }

  private static boolean isOwn(String origin) {
    return BUILT_HERE.getOrDefault(origin, false) || TEST_ORIGINS.contains(origin);
  }

  /** A folder or a jar. Any other jar than the build's may be a bundle, so it counts by package. */
  private static String origin(String name, ProtectionDomain domain) {
    URL url =
        domain == null || domain.getCodeSource() == null
            ? null
            : domain.getCodeSource().getLocation();
    if (url == null || isAgent(name)) {
      return "";
    }
    String location = url.getPath();
    if (!BUILT_HERE.containsKey(location)) {
      BUILT_HERE.put(location, isBuiltHere(url));
    }
    if (BUILT_HERE.get(location)) {
      return location;
    }
    int second = name.indexOf('/', name.indexOf('/') + 1);
    return location.concat(name.substring(0, Math.max(second, name.indexOf('/')) + 1));
  }

  private static boolean isBuiltHere(URL url) {
    if (!url.getProtocol().equals("file")) {
      return false;
    }
    String path = url.getPath();
    if (!path.endsWith(".jar")) {
      return path.endsWith("/") || isFolder(url);
    }
    String folder = path.substring(0, path.lastIndexOf('/') + 1);
    return (folder.endsWith("/build/libs/") || folder.endsWith("/target/")) && !holdsJUnit(url);
  }

  private static boolean isFolder(URL url) {
    try {
      return Files.isDirectory(Path.of(url.toURI()));
    } catch (URISyntaxException | IllegalArgumentException e) {
      return false;
    }
  }

  /** A jar that bundles JUnit bundles every other library too. */
  private static boolean holdsJUnit(URL url) {
    try (ZipFile jar = new ZipFile(Path.of(url.toURI()).toFile())) {
      return jar.getEntry("org/junit/jupiter/api/Test.class") != null;
    } catch (IOException | URISyntaxException | IllegalArgumentException e) {
      return false;
    }
  }
}
