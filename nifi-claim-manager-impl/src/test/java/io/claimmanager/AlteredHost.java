package io.claimmanager;

import static java.lang.classfile.ClassFile.ACC_ABSTRACT;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;

import io.claimmanager.testkit.AlteringLoader;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.function.Predicate;

/** Loads NiFi's classes and ours anew, with NiFi's changed as another release might have them. Ours stay as built. */
final class AlteredHost extends AlteringLoader {
    private final Predicate<String> wanted;
    private final ClassTransform alteration;

    private AlteredHost(Predicate<String> wanted, ClassTransform alteration) {
        super("io.claimmanager.", "org.apache.nifi.", "org.wali.");
        this.wanted = wanted;
        this.alteration = alteration;
    }

    /** A host whose type has more abstract methods, given by name. */
    static AlteredHost withMethods(Class<?> type, Map<String, MethodType> methods) {
        return new AlteredHost(
                type.getName()::equals,
                ClassTransform.endHandler(builder -> methods.forEach((name, signature) -> {
                    MethodTypeDesc descriptor = signature.describeConstable().orElseThrow();
                    builder.withMethod(name, descriptor, ACC_PUBLIC | ACC_ABSTRACT, _ -> {});
                })));
    }

    /** A host whose code uses another string. An enum constant gets its name from one. */
    static AlteredHost withString(String old, String replacement) {
        return new AlteredHost(
                name -> name.startsWith("org."), ClassTransform.transformingMethodBodies((code, element) -> {
                    if (element instanceof ConstantInstruction constant && old.equals(constant.constantValue())) {
                        code.ldc(replacement);
                    } else {
                        code.with(element);
                    }
                }));
    }

    @Override
    protected byte[] altered(String name) {
        return wanted.test(name) ? ClassFile.of().transformClass(parse(built(name)), alteration) : built(name);
    }
}
