package org.tiercel.app.timeouts;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The files that one service reads, in order.
 *
 * @param program the service that they are for, where their names tell, such as {@code nova-compute}
 */
record FileStack(List<Path> files, String program) {

    FileStack then(List<Path> more) {
        return new FileStack(
                Stream.concat(files.stream(), more.stream()).distinct().toList(), program);
    }
}
