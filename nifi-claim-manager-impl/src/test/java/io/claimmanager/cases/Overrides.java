package io.claimmanager.cases;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.function.Function;
import org.apache.nifi.controller.repository.RepositoryContext;
import org.apache.nifi.controller.repository.StandardProcessSession;
import org.apache.nifi.controller.repository.metrics.NopPerformanceTracker;
import org.apache.nifi.processor.ProcessSession;

/** Changes a few answers of a wide interface. */
final class Overrides {
    private Overrides() {}

    /** Returns an object that asks the function, by method name, and the real object if that answers null. */
    static <T> T of(Class<T> type, T real, Function<String, Object> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, values) -> {
                    Object answer = answers.apply(method.getName());
                    try {
                        return answer != null ? answer : method.invoke(real, values);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }

    /** Opens a session in which one method of the context gives another answer. */
    static ProcessSession session(RepositoryContext real, String method, Object answer) {
        RepositoryContext context = of(RepositoryContext.class, real, Map.of(method, answer)::get);
        return new StandardProcessSession(context, () -> false, new NopPerformanceTracker());
    }
}
