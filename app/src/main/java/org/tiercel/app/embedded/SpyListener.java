package org.tiercel.app.embedded;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Properties;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.utils.Utils;
import org.tiercel.bus.spy.Door;
import org.tiercel.core.Words;

/** The embedded broker's only listener beyond loopback. It always has TLS, a login and limits. */
record SpyListener(Door door, Admissions admissions, String prefix) {
    private static final String NAME = "SPIES";
    private static final String OWN = "listener.name.spies.";

    /** Kafka would find out too, but only after seconds, and with a page of errors. */
    void checkAddress() throws IOException {
        try (var socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(Utils.getHost(door.bind()), requireNonNull(Utils.getPort(door.bind()))));
        } catch (IOException | RuntimeException e) {
            throw new IOException(
                    "Cannot listen for spies on %s: %s. Free that address, or choose another with \"tiercel enrol --listen\" and --bind."
                            .formatted(Words.printable(door.bind()), Words.cause(e)),
                    e);
        }
    }

    /** For the controller and the broker alike. */
    void guard(Properties config) {
        config.setProperty("authorizer.class.name", SpyRights.class.getName());
        config.setProperty("principal.builder.class", SpyPrincipals.class.getName());
        config.setProperty(Admissions.SETTING, admissions.setting());
        config.setProperty(SpyRights.PREFIX, prefix);
    }

    /** For the broker, once it has its loopback listener. */
    void open(Properties config) {
        String loopback = config.getProperty("listeners");
        config.setProperty("listeners", loopback + "," + NAME + "://" + door.bind());
        config.setProperty("advertised.listeners", loopback + "," + NAME + "://" + door.address());
        config.setProperty(
                "listener.security.protocol.map",
                config.getProperty("listener.security.protocol.map") + "," + NAME + ":SASL_SSL");

        config.setProperty(OWN + "ssl.protocol", Door.PROTOCOL);
        config.setProperty(OWN + "ssl.enabled.protocols", Door.PROTOCOL);
        config.setProperty(OWN + "ssl.cipher.suites", Door.CIPHERS);
        config.setProperty(OWN + "ssl.keystore.type", "PEM");
        config.setProperty(OWN + "ssl.keystore.certificate.chain", door.certificate());
        config.setProperty(OWN + "ssl.keystore.key", door.privateKey());

        config.setProperty(OWN + "sasl.enabled.mechanisms", "PLAIN");
        config.setProperty(OWN + "plain.sasl.server.callback.handler.class", SpyLogins.class.getName());
        config.setProperty(
                OWN + "plain.sasl.jaas.config",
                "%s required %s=\"%s\";"
                        .formatted(PlainLoginModule.class.getName(), Admissions.SETTING, admissions.setting()));
        // So that a connection made with a key that has since been renewed does not last.
        config.setProperty(OWN + "plain.connections.max.reauth.ms", "600000");

        config.setProperty("sasl.server.max.receive.size", "8192");
        config.setProperty("socket.request.max.bytes", String.valueOf(2 << 20));
        config.setProperty("client.quota.callback.class", SpyQuotas.class.getName());
        config.setProperty(OWN + "max.connections", "4096");
        config.setProperty(OWN + "max.connection.creation.rate", "100");
        config.setProperty("max.connections.per.ip", "64");
        config.setProperty(
                "max.connections.per.ip.overrides",
                InetAddress.getLoopbackAddress().getHostAddress() + ":" + Integer.MAX_VALUE);
    }
}
