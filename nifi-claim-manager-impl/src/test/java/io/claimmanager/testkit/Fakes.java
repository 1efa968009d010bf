package io.claimmanager.testkit;

import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.function.Function;

/** Stands in for NiFi's wide interfaces, of which a session uses a few methods. */
final class Fakes {

    /** Answers a call, given its arguments. */
    interface Answer extends Function<Object[], Object> {}

    private Fakes() {}

    static Answer always(Object value) {
        return arguments -> value;
    }

    /** Returns an object that answers the named methods and refuses all others. */
    static <T> T of(Class<T> type, Map<String, Answer> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Answer answer = answers.get(method.getName());
                    if (answer != null) {
                        return answer.apply(arguments);
                    }
                    return switch (method.getName()) {
                        case "toString" -> type.getSimpleName();
                        case "hashCode" -> System.identityHashCode(proxy);
                        case "equals" -> proxy == arguments[0];
                        default -> throw new UnsupportedOperationException(method.toString());
                    };
                }));
    }
}
