package org.tiercel.reconciler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.client.StaticHostProvider;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.jspecify.annotations.Nullable;

/** How Tiercel and a ZooKeeper ensemble know each other. */
public record EnsembleSecurity(@Nullable Tls tls, @Nullable Login login) {
    public static final EnsembleSecurity NONE = new EnsembleSecurity(null, null);

    /**
     * @param caFile null trusts Java's own authorities
     * @param identity one PEM file with the client's certificate, its chain and its key
     */
    public record Tls(@Nullable Path caFile, @Nullable Path identity) {}

    public enum Scheme {
        /** With DIGEST-MD5. The servers know the password, and refuse a wrong one. */
        SASL,
        /** The servers need no setting, and take another password for another user. */
        DIGEST
    }

    public record Login(Scheme scheme, String username, String password) {
        @Override
        public String toString() {
            return (scheme == Scheme.SASL ? "SASL" : "digest") + " as " + username;
        }
    }

    boolean usesSasl() {
        return login != null && login.scheme() == Scheme.SASL;
    }

    /** What each znode gets. */
    List<ACL> acl() {
        if (login == null) {
            return ZooDefs.Ids.OPEN_ACL_UNSAFE;
        }
        // ZooKeeper asks the list whether it holds null, at which one from List.of would throw.
        return usesSasl()
                ? Collections.singletonList(new ACL(ZooDefs.Perms.ALL, new Id("sasl", login.username())))
                : ZooDefs.Ids.CREATOR_ALL_ACL;
    }

    ZooKeeper open(String connectString, int sessionMillis, Watcher watcher) throws IOException {
        var config = new ZKClientConfig();
        if (tls != null) {
            config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
            config.setProperty(
                    ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
            config.setProperty("zookeeper.ssl.hostnameVerification", "true");
            config.setProperty("zookeeper.ssl.allowReverseDnsLookup", "false");
            store(config, "trustStore", tls.caFile());
            store(config, "keyStore", tls.identity());
        }
        if (login != null && usesSasl()) {
            config.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "true");
            config.setProperty(ZKClientConfig.LOGIN_CONTEXT_NAME_KEY, JaasSections.of(login));
            config.setProperty(ZKClientConfig.ZK_SASL_CLIENT_CANONICALIZE_HOSTNAME, "false");
            config.setProperty("zookeeper.fips-mode", "false"); // It forbids DIGEST-MD5.
        }
        var servers = new ConnectStringParser(connectString).getServerAddresses();
        var hosts = tls == null
                ? new StaticHostProvider(servers)
                : new StaticHostProvider(servers, EnsembleSecurity::underTheGivenName);
        var zookeeper = new ZooKeeper(connectString, sessionMillis, watcher, false, hosts, config);
        if (login != null && login.scheme() == Scheme.DIGEST) {
            zookeeper.addAuthInfo("digest", (login.username() + ":" + login.password()).getBytes(UTF_8));
        }
        return zookeeper;
    }

    /** The client would otherwise ask DNS for the name of an IP address, and want that name in the certificate. */
    private static InetAddress[] underTheGivenName(String host) throws UnknownHostException {
        InetAddress[] addresses = InetAddress.getAllByName(host);
        for (int i = 0; i < addresses.length; i++) {
            addresses[i] = InetAddress.getByAddress(host, addresses[i].getAddress());
        }
        return addresses;
    }

    private static void store(ZKClientConfig config, String store, @Nullable Path file) {
        if (file != null) {
            config.setProperty("zookeeper.ssl." + store + ".location", file.toString());
            config.setProperty("zookeeper.ssl." + store + ".type", "PEM");
        }
    }

    @Override
    public String toString() {
        return (tls == null ? "no TLS" : tls.identity() == null ? "TLS" : "TLS with a client certificate")
                + (login == null ? "" : ", " + login);
    }
}
