package io.claimmanager;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.UnaryOperator;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.Method;

/** Loads NiFi's classes and ours anew, with NiFi's changed as another release might have them. Ours stay as built. */
final class AlteredHost extends ClassLoader {
    private static final List<String> NIFI = List.of("org.apache.nifi.", "org.wali.");

    private final String alteredPrefix;
    private final UnaryOperator<ClassVisitor> alteration;

    private AlteredHost(String alteredPrefix, UnaryOperator<ClassVisitor> alteration) {
        super(AlteredHost.class.getClassLoader());
        this.alteredPrefix = alteredPrefix;
        this.alteration = alteration;
    }

    /** A host whose type has more abstract methods, each declared like {@code void name(java.lang.String)}. */
    static AlteredHost withMethods(Class<?> type, String... declarations) {
        return new AlteredHost(type.getName(), next -> new ClassVisitor(Opcodes.ASM9, next) {
            private boolean wanted;

            @Override
            public void visit(int version, int access, String name, String generic, String parent, String[] faces) {
                wanted = name.equals(Type.getInternalName(type));
                super.visit(version, access, name, generic, parent, faces);
            }

            @Override
            public void visitEnd() {
                for (String declaration : wanted ? List.of(declarations) : List.<String>of()) {
                    Method method = Method.getMethod(declaration);
                    int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_ABSTRACT;
                    visitMethod(access, method.getName(), method.getDescriptor(), null, null);
                }
                super.visitEnd();
            }
        });
    }

    /** A host whose code uses another string. An enum constant gets its name from one. */
    static AlteredHost withString(String old, String replacement) {
        return new AlteredHost("org.", next -> new ClassVisitor(Opcodes.ASM9, next) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String type, String generic, String[] thrown) {
                return new MethodVisitor(Opcodes.ASM9, super.visitMethod(access, name, type, generic, thrown)) {
                    @Override
                    public void visitLdcInsn(Object value) {
                        super.visitLdcInsn(old.equals(value) ? replacement : value);
                    }
                };
            }
        });
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("io.claimmanager.") && NIFI.stream().noneMatch(name::startsWith)) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name);
        }
    }

    private Class<?> define(String name) throws ClassNotFoundException {
        try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
            ClassWriter writer = new ClassWriter(0);
            new ClassReader(in).accept(name.startsWith(alteredPrefix) ? alteration.apply(writer) : writer, 0);
            byte[] bytes = writer.toByteArray();
            Package original = getParent().loadClass(name).getPackage();
            if (getDefinedPackage(original.getName()) == null) {
                definePackage(
                        original.getName(), null, null, null, null, original.getImplementationVersion(), null, null);
            }
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
