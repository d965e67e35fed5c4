package org.tiercel.app.settings;

import java.nio.file.Path;
import org.tiercel.core.BadInput;
import org.tiercel.openstack.yaml.TextFile;

/** A file that holds one token and nothing else. No error repeats it. */
public final class TokenFile {
    private TokenFile() {}

    public static String read(Path file) throws BadInput {
        return checked(TextFile.read(file));
    }

    public static String checked(String text) throws BadInput {
        if (!text.strip().matches("[!-~]{20,1000}")) {
            throw new BadInput("must hold one token of 20 to 1,000 ASCII characters, with no space in it.");
        }
        return text.strip();
    }
}
