package org.tiercel.bus.spy;

/**
 * Where the embedded broker takes spies from other machines.
 *
 * @param address the {@code host:port} that spies connect to
 * @param bind the {@code host:port} that the broker listens on
 * @param certificate in PEM, like the key
 */
public record Door(String address, String bind, String certificate, String privateKey) {
    public static final String PROTOCOL = "TLSv1.3";

    /** ChaCha20 first, because it is quick without the optimising compiler, which a spy does without. */
    public static final String CIPHERS = "TLS_CHACHA20_POLY1305_SHA256,TLS_AES_128_GCM_SHA256";

    @Override
    public String toString() {
        return "Door[" + address + "]";
    }
}
