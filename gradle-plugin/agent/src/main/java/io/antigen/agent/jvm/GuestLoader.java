package io.antigen.agent.jvm;

/**
 * Loads one package of the agent so that it links against the user's libraries, which may sit in a
 * class loader that the agent's cannot see. The package reaches the rest of the agent through
 * public members only.
 */
public class GuestLoader extends ClassLoader {
  private final String prefix;

  public GuestLoader(ClassLoader library, String packageName) {
    super(library);
    this.prefix = packageName + ".";
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (name.startsWith(prefix)) {
      synchronized (getClassLoadingLock(name)) {
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
          return loaded;
        }
        byte[] bytes = Internals.classFile(name);
        return defineClass(name, bytes, 0, bytes.length);
      }
    }
    return name.startsWith("io.antigen.")
        ? GuestLoader.class.getClassLoader().loadClass(name)
        : super.loadClass(name, resolve);
  }
}
