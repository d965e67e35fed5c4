package org.tiercel.app.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.tiercel.core.BadInput;

class DataFolderTest {
    @TempDir
    Path parent;

    static final class Holder {
        public static void main(String[] arguments) throws Exception {
            try (var folder = DataFolder.open(Path.of(arguments[0]))) {
                System.err.println("holding " + folder.resolve("lock").getFileName());
                System.in.read();
            }
        }
    }

    @Test
    void isCreatedForItsOwnerAloneAndOpensAgain() throws Exception {
        var path = parent.resolve("var/data");
        try (var folder = DataFolder.open(path)) {
            Files.writeString(folder.resolve("kept"), "yes");
            assertThatThrownBy(() -> DataFolder.open(path)).hasMessageContaining("in use by another Tiercel");
        }

        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                .isEqualTo("rwx------");
        try (var folder = DataFolder.open(path)) {
            assertThat(folder.resolve("kept")).hasContent("yes");
            assertThat(folder.resolve("format")).hasContent("1");
        }
    }

    @Test
    void anotherProcessHoldsItUntilItIsKilled() throws Exception {
        var path = parent.resolve("data");
        try (var other = new ChildJvm(parent.resolve("stderr"), Map.of(), Holder.class, path.toString())) {
            other.awaitLine("holding lock");

            assertThatThrownBy(() -> DataFolder.open(path))
                    .isInstanceOf(BadInput.class)
                    .hasMessageContaining("in use by another Tiercel (process " + other.pid() + ")");
        }

        DataFolder.open(path).close();
    }

    @ParameterizedTest
    @CsvSource({"2,newer Tiercel (format 2", "0,did not write", "'',did not write", "tabs,did not write"})
    void anotherFormatIsRefusedAndLeftAlone(String format, String explanation) throws Exception {
        var file = Files.writeString(parent.resolve("format"), format);

        assertThatThrownBy(() -> DataFolder.open(parent))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(explanation);

        assertThat(file).hasContent(format);
        Files.writeString(file, "1\r\n", StandardCharsets.UTF_16);
        DataFolder.open(parent).close();
    }

    @Test
    void aFileInItsPlaceIsNamed() throws IOException {
        var file = Files.createFile(parent.resolve("data"));

        assertThatThrownBy(() -> DataFolder.open(file))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(file + " is not a folder");
    }
}
