package io.claimmanager.linkage;

import static java.lang.invoke.MethodType.methodType;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Does ahead of time what the JVM does lazily: resolves all that a class asks of NiFi, and all that NiFi asks of it. */
final class Linker {
    private static final String NIFI = "org/apache/nifi/";

    private final ClassLoader host;
    private final Set<String> faults = new TreeSet<>();
    private final Set<String> resolved = new TreeSet<>();

    Linker(ClassLoader host) {
        this.host = host;
    }

    void link(byte[] classFile) {
        ClassModel model = ClassFile.of().parse(classFile);
        String name = model.thisClass().asInternalName();
        try {
            checkImplemented(load(model.thisClass()));
            for (PoolEntry entry : model.constantPool()) {
                switch (entry) {
                    case ClassEntry type when isNiFis(type) -> load(type);
                    case MemberRefEntry member when isNiFis(member.owner()) -> resolve(name, member);
                    default -> {}
                }
            }
        } catch (ClassNotFoundException | LinkageError e) {
            faults.add(name + " cannot be linked: " + e);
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

    private void resolve(String user, MemberRefEntry reference) throws ClassNotFoundException {
        String member = reference.name().stringValue() + reference.type();
        String qualified = reference.owner().asInternalName() + "." + member;
        if (members(load(reference.owner())).anyMatch(member::equals)) {
            resolved.add(qualified);
        } else {
            faults.add(user + " needs " + qualified);
        }
    }

    private static boolean isNiFis(ClassEntry type) {
        return type.asInternalName().startsWith(NIFI);
    }

    /** Names with descriptors. Constructors are not inherited. */
    private static Stream<String> members(Class<?> type) {
        Stream<String> constructors = Arrays.stream(type.getDeclaredConstructors())
                .filter(constructor -> !Modifier.isPrivate(constructor.getModifiers()))
                .map(constructor -> "<init>" + descriptor(void.class, constructor));
        return Stream.concat(constructors, Stream.concat(inheritable(type), inheritable(Object.class)));
    }

    private static Stream<String> inheritable(Class<?> type) {
        Stream<String> methods = Arrays.stream(type.getDeclaredMethods())
                .filter(method -> !Modifier.isPrivate(method.getModifiers()))
                .map(method -> method.getName() + descriptor(method.getReturnType(), method));
        Stream<String> fields = Arrays.stream(type.getDeclaredFields())
                .filter(field -> !Modifier.isPrivate(field.getModifiers()))
                .map(field -> field.getName() + field.getType().descriptorString());
        Stream<String> inherited = Stream.concat(
                        Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                .flatMap(Linker::inheritable);
        return Stream.concat(Stream.concat(methods, fields), inherited);
    }

    private static String descriptor(Class<?> result, Executable code) {
        return methodType(result, code.getParameterTypes()).descriptorString();
    }

    private Class<?> load(ClassEntry type) throws ClassNotFoundException {
        return Class.forName(type.asInternalName().replace('/', '.'), false, host);
    }
}
