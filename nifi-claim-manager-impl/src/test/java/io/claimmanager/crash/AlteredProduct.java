package io.claimmanager.crash;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Loads our classes and their tests anew, with methods of the product replaced by stand-ins. A stand-in is a public
 * static method with the name and types of the one that it replaces, and takes the receiver first. An alteration that
 * finds nothing to replace fails.
 */
final class AlteredProduct extends ClassLoader {

    private final Map<String, ClassNode> classes = new HashMap<>();
    private final Class<?> standIns;

    /** A call to a method, and the call to its stand-in. */
    private record Swap(MethodInsnNode original, MethodInsnNode standIn) {
        boolean replaces(String owner, String name, String descriptor) {
            return owner.equals(original.owner) && name.equals(original.name) && descriptor.equals(original.desc);
        }
    }

    AlteredProduct(Class<?> standIns) {
        super(AlteredProduct.class.getClassLoader());
        this.standIns = standIns;
    }

    /** Makes a method do nothing but call its stand-in. */
    AlteredProduct replacing(String name) {
        Swap swap = swap(name);
        ClassNode owner = read(swap.original.owner);
        MethodNode method = owner.methods.stream()
                .filter(each -> swap.replaces(owner.name, each.name, each.desc))
                .findAny()
                .orElseThrow(() -> new AssertionError(owner.name + " has no method " + name + swap.original.desc));
        MethodNode body = new MethodNode(method.access, name, method.desc, null, null);
        GeneratorAdapter code = new GeneratorAdapter(body, body.access, name, body.desc);
        code.loadThis();
        code.loadArgs();
        swap.standIn.accept(code);
        code.returnValue();
        owner.methods.set(owner.methods.indexOf(method), body);
        return this;
    }

    /** Makes one class call a method's stand-in. Others still call the method. */
    AlteredProduct replacingCalls(String caller, String name) {
        Swap swap = swap(name);
        boolean found = false;
        for (MethodNode method : read(caller).methods) {
            for (var instruction : method.instructions.toArray()) {
                if (instruction instanceof MethodInsnNode call && swap.replaces(call.owner, call.name, call.desc)) {
                    method.instructions.set(call, swap.standIn.clone(Map.of()));
                    found = true;
                }
            }
        }
        if (!found) {
            throw new AssertionError(caller + " does not call " + swap.original.owner + "." + name);
        }
        return this;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("io.claimmanager.")) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name);
        }
    }

    private Class<?> define(String name) throws ClassNotFoundException {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        try {
            read(name).accept(writer);
        } catch (UncheckedIOException e) {
            throw new ClassNotFoundException(name, e);
        }
        byte[] bytes = writer.toByteArray();
        return defineClass(name, bytes, 0, bytes.length);
    }

    private ClassNode read(String name) {
        return classes.computeIfAbsent(name.replace('.', '/'), path -> {
            try (InputStream in = getResourceAsStream(path + ".class")) {
                ClassNode node = new ClassNode();
                new ClassReader(in).accept(node, 0);
                return node;
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot read " + name, e);
            }
        });
    }

    private Swap swap(String name) {
        Type type = Arrays.stream(standIns.getDeclaredMethods())
                .filter(method -> method.getName().equals(name))
                .map(Type::getType)
                .findAny()
                .orElseThrow(() -> new AssertionError(standIns + " has no stand-in for " + name));
        List<Type> arguments = List.of(type.getArgumentTypes());
        String descriptor = Type.getMethodDescriptor(
                type.getReturnType(), arguments.stream().skip(1).toArray(Type[]::new));
        return new Swap(
                new MethodInsnNode(Opcodes.INVOKEVIRTUAL, arguments.getFirst().getInternalName(), name, descriptor),
                new MethodInsnNode(Opcodes.INVOKESTATIC, Type.getInternalName(standIns), name, type.getDescriptor()));
    }
}
