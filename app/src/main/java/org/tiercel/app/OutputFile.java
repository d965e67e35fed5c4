package org.tiercel.app;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.tiercel.app.embedded.FileErrors;
import org.tiercel.core.BadInput;
import org.tiercel.core.Words;

/** A file that an option names for a command's result. */
public final class OutputFile {
    private OutputFile() {}

    public static void write(Path file, String text) throws BadInput {
        try {
            Files.writeString(file, text);
        } catch (IOException e) {
            throw new BadInput(Words.printable("Cannot write " + FileErrors.why(e) + "."));
        }
    }
}
