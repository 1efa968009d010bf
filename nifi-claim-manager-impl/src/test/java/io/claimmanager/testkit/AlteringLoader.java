package io.claimmanager.testkit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.util.List;

/** Loads the classes of some packages anew, from class files that a subclass may change first. */
public abstract class AlteringLoader extends ClassLoader {
    private final List<String> prefixes;

    protected AlteringLoader(String... prefixes) {
        super(AlteringLoader.class.getClassLoader());
        this.prefixes = List.of(prefixes);
    }

    /** Returns the class file to define in place of the one that was built. */
    protected abstract byte[] altered(String name);

    protected final byte[] built(String name) {
        try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + name, e);
        }
    }

    protected static ClassModel parse(byte[] classFile) {
        return ClassFile.of().parse(classFile);
    }

    @Override
    protected final Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (prefixes.stream().noneMatch(name::startsWith)) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name);
        }
    }

    private Class<?> define(String name) throws ClassNotFoundException {
        Package original = getParent().loadClass(name).getPackage();
        if (getDefinedPackage(original.getName()) == null) {
            definePackage(original.getName(), null, null, null, null, original.getImplementationVersion(), null, null);
        }
        byte[] bytes = altered(name);
        return defineClass(name, bytes, 0, bytes.length);
    }
}
