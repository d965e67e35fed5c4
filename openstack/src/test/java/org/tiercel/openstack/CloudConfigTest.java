package org.tiercel.openstack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tiercel.core.BadInput;

class CloudConfigTest {
    private static final String ONE_CLOUD = """
            clouds:
              prod:
                auth:
                  auth_url: https://keystone.example:5000
                  username: ann
                  password: 0123
                  project_name: ops
            """;

    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>();

    @Test
    void readsTheOnlyCloudWithDefaultDomains() throws Exception {
        write("clouds.yaml", ONE_CLOUD);

        CloudConfig config = load(null);

        assertThat(config).hasToString("prod (user ann in project ops, at https://keystone.example:5000/v3)");
        assertThat(auth(config).toString().replace('"', '\''))
                .isEqualTo(
                        "{'identity':{'methods':['password'],'password':{'user':{'name':'ann','domain':{'id':'default'},"
                                + "'password':'0123'}}},'scope':{'project':{'name':'ops','domain':{'id':'default'}}}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAFileFromWindows(String encoding) throws Exception {
        String text = "\uFEFF" + ONE_CLOUD.replace("0123", "pä§").replace("\n", "\r\n");
        Files.writeString(folder.resolve("clouds.yml"), text, Charset.forName(encoding));

        assertThat(load("prod").credentials().secret()).isEqualTo("pä§");
    }

    @Test
    void readsJson() throws Exception {
        write("clouds.json", """
                {
                \t"clouds": {"prod": {"auth": {
                \t\t"auth_url": "http:\\/\\/k.example/v3", "user_id":"u1", "password":"p", "project_id":"p1"}}}}
                """);

        assertThat(load("prod")).hasToString("prod (user u1 in project p1, at http://k.example/v3)");
    }

    @ParameterizedTest
    @CsvSource({"/, /v3", "/v3, /v3", "/v3/, /v3", "/v2.0, /v3", "/identity, /identity/v3", "/identity/v3, /identity/v3"
    })
    void findsKeystoneFromAnyFormOfItsUrl(String given, String used) throws Exception {
        write("clouds.yaml", ONE_CLOUD.replace(":5000", given));

        assertThat(load("prod").identityUrl()).isEqualTo("https://keystone.example" + used);
    }

    @Test
    void laysProfileAnchorsSecretsAndRegionOverEachOther() throws Exception {
        write("clouds-public.yaml", """
                public-clouds:
                  acme:
                    interface: admin
                    auth: {auth_url: "https://{region_name}.example", username: nobody}
                """);
        write("clouds.yaml", """
                shared: &shared {tenant-name: ops, domain_name: Corp, username: base, password: old}
                clouds:
                  prod:
                    profile: acme
                    auth: {<<: *shared, username: ann}
                    regions: [one, {name: two, values: {interface: internal}}]
                """);
        write("secure.yaml", "clouds: {prod: {auth: {password: new}}}");
        assertThat(load("prod").interfaceOf(Service.COMPUTE)).isEqualTo("admin");
        environment.put("OS_REGION_NAME", "two");

        CloudConfig config = load("prod");

        assertThat(config).hasToString("prod (user ann in project ops, at https://two.example/v3)");
        assertThat(config.credentials().secret()).isEqualTo("new");
        assertThat(config.interfaceOf(Service.COMPUTE)).isEqualTo("internal");
        assertThat(auth(config).findValues("domain"))
                .extracting(domain -> domain.path("name").asText())
                .containsExactly("Corp", "Corp");

        environment.put("OS_REGION_NAME", "three");
        assertThatThrownBy(() -> load("prod")).hasMessageContaining("regions are: one, two");
    }

    @Test
    void variablesOverrideANamedCloudButNotItsProject() throws Exception {
        write("clouds.yaml", ONE_CLOUD);
        environment.putAll(Map.of("OS_CLOUD", "prod", "OS_USERNAME", "bob", "OS_PROJECT_ID", "p2", "OS_PASSWORD", ""));

        assertThat(load(null).who())
                .isEqualTo("user bob in project ops, with OS_USERNAME in place of the file's values");
        assertThat(load(null).credentials().secret()).isEqualTo("0123");
    }

    @Test
    void aServiceWithAHyphenInItsTypeHasOptionsOfItsOwn() throws Exception {
        write("clouds.yaml", ONE_CLOUD);
        environment.putAll(Map.of(
                "OS_BLOCK_STORAGE_ENDPOINT_OVERRIDE",
                "http://127.0.0.1:1/v3",
                "OS_BLOCK_STORAGE_SERVICE_NAME",
                "disks"));

        assertThat(load("prod").override(Service.BLOCK_STORAGE)).contains("http://127.0.0.1:1/v3");
        assertThat(load("prod").catalogName(Service.BLOCK_STORAGE)).contains("disks");
    }

    @Test
    void variablesAloneDescribeACloud() throws Exception {
        write("clouds.yaml", ONE_CLOUD);
        environment.putAll(Map.of(
                "OS_AUTH_URL", "http://k.example",
                "OS_USERNAME", "bob",
                "OS_PASSWORD", "p",
                "OS_TENANT_NAME", "old",
                "OS_PROJECT_NAME", "new"));

        assertThat(load(null)).hasToString("envvars (user bob in project new, at http://k.example/v3)");
    }

    @Test
    void anApplicationCredentialAsksForNoScope() throws Exception {
        write("clouds.yaml", ONE_CLOUD + """
                      application_credential_id: a1
                      application_credential_secret: s3
                    auth_type: v3applicationcredential
                """);

        assertThat(auth(load("prod")).toString().replace('"', '\''))
                .isEqualTo(
                        "{'identity':{'methods':['application_credential'],'application_credential':{'id':'a1','secret':'s3'}}}");
    }

    @Test
    void searchesWhereTheClientDoes() throws Exception {
        assertThat(CloudFiles.searchPath(Map.of("HOME", "/h", "XDG_CONFIG_HOME", "/x")))
                .map(Path::toString)
                .containsExactly(
                        System.getProperty("user.dir"),
                        "/x/openstack",
                        "/h/.config/openstack",
                        "/etc/xdg/openstack",
                        "/etc/openstack");

        write("clouds.yaml", ONE_CLOUD);
        environment.put("OS_CLIENT_CONFIG_FILE", folder.resolve("other.yaml").toString());
        assertThatThrownBy(() -> load(null)).hasMessageEndingWith("other.yaml, which does not exist.");

        write("other.yaml", ONE_CLOUD.replace("prod", "test"));
        assertThat(load(null).name()).isEqualTo("test");
    }

    @Test
    void saysWhichCloudsThereAre() throws Exception {
        assertThatThrownBy(() -> load("prod")).hasMessageEndingWith("No readable clouds.yaml is in " + folder + ".");

        write("clouds.yaml", ONE_CLOUD + "  test: {}\n");
        assertThatThrownBy(() -> load("prd"))
                .hasMessageStartingWith("There is no cloud named prd")
                .hasMessageEndingWith("has: prod, test.");
        assertThatThrownBy(() -> load(null)).hasMessageStartingWith("No cloud is chosen");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            password: 0123 | auth_type: v3oidcpassword | line 6) is v3oidcpassword, which Tiercel does not support
            password: 0123 | password:                 | password is missing
            0123           | !hunter2                  | line 6) is not read as text
            0123           | &hunter2                  | line 6) is not read as text
            0123           | {hunter2}                 | line 6) is not read as text
            0123           | *hunter2                  | line 6, column 17
            0123           | "hunter2                  | line 6, column 17
            0123           | @hunter2                  | line 6, column 17
            https://       | https://ann:hunter2@      | line 4) must be an http or https URL
            https://       | ''                        | line 4) must be an http or https URL
            project_name   | domain_name               | Set project_name or project_id
            """)
    void explainsAMistakeWithoutThePassword(String from, String to, String message) throws Exception {
        write("clouds.yaml", ONE_CLOUD.replace(from, to));

        assertThatThrownBy(() -> load("prod"))
                .isInstanceOf(BadInput.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    private CloudConfig load(String name) throws BadInput {
        return CloudConfig.load(name, environment, List.of(folder));
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
    }

    private static JsonNode auth(CloudConfig config) throws IOException {
        return new ObjectMapper().readTree(config.credentials().request()).path("auth");
    }
}
