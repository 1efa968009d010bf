package io.claimmanager.config;

/** A line of nifi.properties that cannot be used. The message names the property and the cure. */
public final class InvalidSettingException extends IllegalArgumentException {

    private static final long serialVersionUID = 1L;

    InvalidSettingException(String property, String value, String cure) {
        super("In nifi.properties, %s is %s. %s"
                .formatted(property, value.isEmpty() ? "not set" : "'" + value + "'", cure));
    }
}
