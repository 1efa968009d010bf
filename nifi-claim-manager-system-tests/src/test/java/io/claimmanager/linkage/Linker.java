package io.claimmanager.linkage;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;

/** Does ahead of time what the JVM does lazily: resolves all that a class asks of NiFi, and all that NiFi asks of it. */
final class Linker {
    private static final String NIFI = "org/apache/nifi/";
    private static final int CLASS = 7;
    private static final int FIELD = 9;
    private static final int METHOD = 10;
    private static final int INTERFACE_METHOD = 11;

    private final ClassLoader host;
    private final Set<String> faults = new TreeSet<>();
    private final Set<String> resolved = new TreeSet<>();

    Linker(ClassLoader host) {
        this.host = host;
    }

    void link(byte[] classFile) {
        ClassReader reader = new ClassReader(classFile);
        try {
            checkImplemented(load(reader.getClassName()));
            checkConstantPool(reader);
        } catch (ClassNotFoundException | LinkageError e) {
            faults.add(reader.getClassName() + " cannot be linked: " + e);
        }
    }

    Set<String> faults() {
        return faults;
    }

    Set<String> resolved() {
        return resolved;
    }

    private void checkImplemented(Class<?> type) {
        if (!Modifier.isAbstract(type.getModifiers())) {
            for (Method method : type.getMethods()) {
                if (Modifier.isAbstract(method.getModifiers())) {
                    faults.add(type.getName() + " lacks " + method);
                }
            }
        }
    }

    private void checkConstantPool(ClassReader reader) throws ClassNotFoundException {
        char[] buffer = new char[reader.getMaxStringLength()];
        for (int index = 1; index < reader.getItemCount(); index++) {
            int at = reader.getItem(index);
            int tag = at == 0 ? 0 : reader.readByte(at - 1);
            if (tag == CLASS && reader.readUTF8(at, buffer).startsWith(NIFI)) {
                load(reader.readUTF8(at, buffer));
            } else if (tag == FIELD || tag == METHOD || tag == INTERFACE_METHOD) {
                String owner = reader.readClass(at, buffer);
                int nameAndType = reader.getItem(reader.readUnsignedShort(at + 2));
                if (owner.startsWith(NIFI)) {
                    String member = reader.readUTF8(nameAndType, buffer) + reader.readUTF8(nameAndType + 2, buffer);
                    if (members(load(owner)).anyMatch(member::equals)) {
                        resolved.add(owner + "." + member);
                    } else {
                        faults.add(reader.getClassName() + " needs " + owner + "." + member);
                    }
                }
            }
        }
    }

    /** Names with descriptors. Constructors are not inherited. */
    private static Stream<String> members(Class<?> type) {
        Stream<String> constructors = Arrays.stream(type.getDeclaredConstructors())
                .filter(constructor -> !Modifier.isPrivate(constructor.getModifiers()))
                .map(constructor -> "<init>" + Type.getConstructorDescriptor(constructor));
        return Stream.concat(constructors, Stream.concat(inheritable(type), inheritable(Object.class)));
    }

    private static Stream<String> inheritable(Class<?> type) {
        Stream<String> methods = Arrays.stream(type.getDeclaredMethods())
                .filter(method -> !Modifier.isPrivate(method.getModifiers()))
                .map(method -> method.getName() + Type.getMethodDescriptor(method));
        Stream<String> fields = Arrays.stream(type.getDeclaredFields())
                .filter(field -> !Modifier.isPrivate(field.getModifiers()))
                .map(field -> field.getName() + Type.getDescriptor(field.getType()));
        Stream<String> inherited = Stream.concat(
                        Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                .flatMap(Linker::inheritable);
        return Stream.concat(Stream.concat(methods, fields), inherited);
    }

    private Class<?> load(String internalName) throws ClassNotFoundException {
        return Class.forName(internalName.replace('/', '.'), false, host);
    }
}
