package org.tiercel.app.embedded;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;
import org.tiercel.core.Words;

/** Words for the failures whose own message is only a path. */
public final class FileErrors {
    private FileErrors() {}

    public static String why(IOException failure) {
        String cause = Words.cause(failure);
        if (failure instanceof AccessDeniedException) {
            return cause + ": permission denied";
        }
        if (failure instanceof NoSuchFileException) {
            return cause + ": there is no such file or folder";
        }
        return failure instanceof FileSystemLoopException ? cause + ": a link leads back to it" : cause;
    }
}
