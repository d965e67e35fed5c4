package org.tiercel.lab;

import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests a {@link Lab} parameter. One clean lab serves the whole run, and is stopped at its end. With {@code
 * -Dlab.keep=true} a lab that is already up is used as it is, and left up.
 *
 * <p>Where the lab cannot run, the tests skip and say why. Under {@code CI=true} they fail.
 */
public final class LabExtension implements BeforeAllCallback, BeforeEachCallback, ParameterResolver {
    @Override
    public void beforeAll(ExtensionContext context) {
        lab(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        lab(context);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Lab.class;
    }

    @Override
    public Lab resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return lab(context);
    }

    private static Lab lab(ExtensionContext context) {
        // JUnit closes what the root's store holds after the last test.
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.create(LabExtension.class))
                .computeIfAbsent(LabRun.class, key -> new LabRun(), LabRun.class)
                .lab();
    }
}
