package io.claimmanager.crash;

import io.claimmanager.testkit.AlteringLoader;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Loads our classes and their tests anew, with methods of the product replaced by stand-ins. A stand-in is a public
 * static method with the name and types of the one that it replaces, and takes the receiver first. An alteration that
 * finds nothing to replace fails.
 */
final class AlteredProduct extends AlteringLoader {

    private final Map<String, byte[]> altered = new HashMap<>();
    private final Class<?> standIns;

    private record StandIn(Method method) {
        String owner() {
            return method.getParameterTypes()[0].getName();
        }

        MethodTypeDesc type() {
            return MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                    .describeConstable()
                    .orElseThrow();
        }

        /** The name and descriptor of the method that it replaces. */
        String replaced() {
            return method.getName() + type().dropParameterTypes(0, 1).descriptorString();
        }

        boolean replaces(MethodModel other) {
            return replaced().equals(other.methodName().stringValue() + other.methodType());
        }

        boolean replaces(CodeElement element) {
            return element instanceof InvokeInstruction call
                    && call.owner().asSymbol().equals(type().parameterType(0))
                    && replaced().equals(call.name().stringValue() + call.type());
        }

        void call(CodeBuilder code) {
            code.invokestatic(method.getDeclaringClass().describeConstable().orElseThrow(), method.getName(), type());
        }

        void forward(CodeBuilder code) {
            code.aload(code.receiverSlot());
            for (int parameter = 1; parameter < type().parameterCount(); parameter++) {
                code.loadLocal(TypeKind.from(type().parameterType(parameter)), code.parameterSlot(parameter - 1));
            }
            call(code);
            code.return_(TypeKind.from(type().returnType()));
        }
    }

    AlteredProduct(Class<?> standIns) {
        super("io.claimmanager.");
        this.standIns = standIns;
    }

    /** Makes a method do nothing but call its stand-in. */
    AlteredProduct replacing(String name) {
        StandIn standIn = standIn(name);
        ClassModel owner = parse(altered(standIn.owner()));
        if (owner.methods().stream().noneMatch(standIn::replaces)) {
            throw new AssertionError(standIn.owner() + " has no method " + standIn.replaced());
        }
        return alter(standIn.owner(), (type, element) -> {
            if (element instanceof MethodModel method && standIn.replaces(method)) {
                type.withMethodBody(
                        method.methodName(), method.methodType(), method.flags().flagsMask(), standIn::forward);
            } else {
                type.with(element);
            }
        });
    }

    /** Makes one class call a method's stand-in. Others still call the method. */
    AlteredProduct replacingCalls(String caller, String name) {
        StandIn standIn = standIn(name);
        boolean calls = parse(altered(caller)).methods().stream()
                .flatMap(method -> method.code().stream())
                .anyMatch(code -> code.elementStream().anyMatch(standIn::replaces));
        if (!calls) {
            throw new AssertionError(caller + " does not call " + standIn.owner() + "." + name);
        }
        return alter(caller, ClassTransform.transformingMethodBodies((code, element) -> {
            if (standIn.replaces(element)) {
                standIn.call(code);
            } else {
                code.with(element);
            }
        }));
    }

    @Override
    protected byte[] altered(String name) {
        return altered.computeIfAbsent(name, this::built);
    }

    private AlteredProduct alter(String name, ClassTransform alteration) {
        altered.put(name, ClassFile.of().transformClass(parse(altered(name)), alteration));
        return this;
    }

    private StandIn standIn(String name) {
        return Arrays.stream(standIns.getDeclaredMethods())
                .filter(method -> method.getName().equals(name))
                .map(StandIn::new)
                .findAny()
                .orElseThrow(() -> new AssertionError(standIns + " has no stand-in for " + name));
    }
}
