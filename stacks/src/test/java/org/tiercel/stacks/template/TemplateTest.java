package org.tiercel.stacks.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.tiercel.core.BadInput;
import org.tiercel.core.stack.Stacks;

class TemplateTest {
    private static final String HOT = "heat_template_version: 2018-08-31\n";
    private static final String SERVER =
            "{type: OS::Nova::Server, properties: {image: i, flavor: f}, metadata: {tiercel: %s}}";

    private static Template read(String text, Map<String, String> parameters) throws BadInput {
        return TemplateReader.read("shop", new Stacks.Source("t.yaml", text, parameters, Map.of("f.sh", "echo")))
                .template();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {get_param: [json, a, 1]}                                          | 2
        {get_param: OS::stack_name}                                        | "shop"
        {list_join: [-, {get_param: list}, [c]]}                           | "a-b-c"
        {str_replace: {template: "$a $ab", params: {$a: $ab, $ab: 1}}}     | "$ab 1"
        {str_split: [",", "a,b", 1]}                                       | "b"
        {if: [big, {get_param: nothing}, small]}                           | "small"
        {if: [{or: [big, {not: big}]}, y, n]}                              | "y"
        {if: [{and: [big, {not: big}]}, y, n]}                             | "n"
        {repeat: {for_each: {P: [80, 443]}, template: {port: P}}}          | [{"port":"80"},{"port":"443"}]
        {map_merge: [{a: 1}, {a: 2, b: 0123}]}                             | {"a":2,"b":"0123"}
        {list_concat: [[1], [2]]}                                          | [1,2]
        {repeat: {for_each: {K: [a]}, template: {K: 1}}}                   | [{"a":1}]
        {if: [{equals: [{get_param: size}, "1"]}, y, n]}                   | "n"
                    {str_replace: {template: "A B", params: {A: true, B: false}}}      | "True False"
            {if: [{equals: [{get_param: share}, 1.5]}, y, n]}                  | "y"
            {if: [big, y]}                                                     | null
            {get_file: f.sh}                                                     | "echo"
        """)
    void worksOutHotsFunctions(String expression, String value) throws BadInput {
        var template = read(HOT + """
                parameters:
                  json: {type: json, default: '{"a": [1, 2]}'}
                  list: {type: comma_delimited_list, default: "a,b"}
                  size: {type: number}
                  share: {type: number, default: 1.5}
                conditions: {big: {equals: [{get_param: size}, 9]}}
                resources: {}
                outputs: {it: {value: %s}}
                """.formatted(expression), Map.of("size", "1"));

        assertThat(template.outputs().get("it")).hasToString(value);
    }

    @Test
    void readsCloudFormationWithItsShortFormsAndFinishesWhatWaited() throws BadInput {
        var template = read("""
                Parameters: {Env: {Type: String, Default: test, AllowedValues: [test, prod]}}
                Mappings: {Sizes: {test: {Flavor: small}}}
                Conditions: {Prod: !Equals [!Ref Env, prod]}
                Resources:
                  Web:
                    Type: AWS::EC2::Instance
                    Properties:
                      ImageId: tiny
                      InstanceType: !FindInMap [Sizes, !Ref Env, Flavor]
                      KeyName: !If [Prod, key, !Ref "AWS::NoValue"]
                      SecurityGroups: [!Ref Open]
                      Volumes: [{VolumeId: !Ref Disk, Device: /dev/vdb}]
                  Disk: {Type: AWS::EC2::Volume, Properties: {Size: 1}}
                  Spare: {Type: AWS::EC2::Volume, Condition: Prod, Properties: {Size: 1}}
                  Open:
                    Type: AWS::EC2::SecurityGroup
                    Properties: {SecurityGroupIngress: [{IpProtocol: icmp, FromPort: "-1", ToPort: "-1"}]}
                Outputs: {Url: {Value: !Sub "http://${Web.PublicIp}/${Env}/${!x}"}}
                """, Map.of());

        assertThat(template.parts()).map(Part::name).containsExactly("Disk", "Open", "Web", "Web:/dev/vdb");
        assertThat(template.parts().get(1).properties())
                .hasToString("{\"rules\":[{\"direction\":\"ingress\",\"protocol\":\"icmp\"}]}");
        assertThat(template.parts().get(2).properties())
                .hasToString("{\"image\":\"tiny\",\"flavor\":\"small\",\"security_groups\":[{\"Ref\":\"Open\"}]}");
        assertThat(Deferred.resolve(
                                template.outputs().get("Url"),
                                (name, attribute) -> TextNode.valueOf(name + "'s " + attribute))
                        .asText())
                .isEqualTo("http://Web's PublicIp/test/${x}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {type: OS::Heat::None}                                              | does not support OS::Heat::None
        {type: OS::Cinder::Volume, properties: {size: 1, sise: 2}}          | does not support sise in OS::Cinder::Volume
        {type: OS::Cinder::Volume}                                          | needs the property size
        {type: OS::Neutron::Net, properties: {name: {get_param: x}}}        | names x, which is no parameter
        {type: OS::Neutron::Net, properties: {name: {get_resource: x}}}     | which the template does not have
        {type: OS::Neutron::Net, properties: {name: {get_attr: [a, x]}}}    | asks for x, and a server has
        {type: OS::Neutron::Net, properties: {name: {yaql: {}}}}            | a function that Tiercel does not support
        {type: OS::Neutron::Net, depends_on: b}                             | wait for each other: b → b
        {type: OS::Neutron::Net, type: OS::Neutron::Net}                    | type is given twice
                    {type: OS::Neutron::SecurityGroup, properties: {rules: [null]}}     | rules has an entry with nothing in it
            {type: OS::Neutron::Port, properties: {network: n, security_groups: [{}]}} | security_groups must be a list of names
            {type: OS::Neutron::SecurityGroup, properties: {rules: ssh}}        | rules must be a mapping
            {type: AWS::EC2::SecurityGroup, properties: {SecurityGroupIngress: {list_concat: [[{CidrIp: {get_resource: a}}]]}}} | does not wait for a resource
            {type: OS::Nova::Server, properties: {image: i, flavor: f, security_groups: g, networks: {port: p}}} | Give them to the port
            {software: {c: {start: x, needs: [nothing]}}}                       | b.c needs nothing, which nobody provides
        {software: {c: {start: x, needs: [{value: v, count: 2}]}}}          | waits for 2 providers of v, and there are 1
        {software: {c: {start: x, needs: v, provides: v}}}                  | wait for each other: b.c → b.c
        {software: {c: {start: x, provides: "$(id)"}}}                      | lower-case letters
        {placement: {together: g}}                                          | described otherwise at t.yaml, line 3
        {placement: {apart: h, by: rack}}                                   | by must be host, zone or aggregate
        """)
    void refusesWithTheLine(String resource, String cause) {
        String text = HOT + "resources:\n  a: "
                + SERVER.formatted("{placement: {apart: g}, software: {c: {start: x, provides: v}}}") + "\n  b: "
                + (resource.startsWith("{type") ? resource : SERVER.formatted(resource));

        assertThatThrownBy(() -> read(text, Map.of()))
                .hasMessageStartingWith("t.yaml, line 4: ")
                .hasMessageContaining(cause);
    }

    @Test
    void oneEntryWithoutItsDashIsAListOfOne() throws BadInput {
        var template = read(HOT + """
                resources:
                  group: {type: OS::Neutron::SecurityGroup, properties: {rules: {protocol: tcp, remote_ip_prefix: 10.0.0.0/8}}}
                  server: {type: OS::Nova::Server, properties: {image: i, flavor: f, security_groups: {get_resource: group}}}
                """, Map.of());

        assertThat(template.parts().get(0).properties().get("rules"))
                .hasToString("[{\"protocol\":\"tcp\",\"remote_ip_prefix\":\"10.0.0.0/8\"}]");
        assertThat(template.parts().get(1).properties().get("security_groups"))
                .hasToString("[{\"get_resource\":\"group\"}]");
    }

    @Test
    void anEmptyMappingIsNoRule() throws BadInput {
        var template = read(HOT + """
                resources:
                  a: {type: OS::Neutron::SecurityGroup, properties: {rules: {}}}
                  b: {type: AWS::EC2::SecurityGroup, properties: {SecurityGroupIngress: {}}}
                """, Map.of());

        assertThat(template.parts())
                .hasSize(2)
                .allMatch(part -> part.properties().path("rules").isEmpty());
    }

    @Test
    void aNumberIsComparedAsItIsWritten() throws BadInput {
        var template = read("""
                Parameters: {V: {Type: Number, Default: 3.10, AllowedValues: [3.9, 3.10]}}
                Conditions: {New: !Equals [!Ref V, "3.10"]}
                Resources: {Disk: {Type: AWS::EC2::Volume, Condition: New, Properties: {Size: 1, Tags: {Key: v, Value: !Ref V}}}}
                """, Map.of());

        assertThat(template.parts().get(0).properties().get("metadata")).hasToString("{\"v\":\"3.10\"}");
    }

    @Test
    void neverRepeatsAParametersValue() {
        String text =
                HOT + "parameters: {pin: {type: string, hidden: true, constraints: [length: {max: 4}]}}\nresources: {}";

        assertThatThrownBy(() -> read(text, Map.of("pin", "hunter2")))
                .hasMessage("t.yaml, line 2: the parameter pin must have a length of at most 4.");
    }

    @Test
    void refusesASmallFileThatStandsForAHugeOne() {
        var text = new StringBuilder("a0: &a0 [x, x, x, x, x, x, x, x]\n");
        for (int level = 1; level < 12; level++) {
            text.append("a%d: &a%d [%s]\n"
                    .formatted(level, level, String.join(", ", Collections.nCopies(8, "*a" + (level - 1)))));
        }

        assertThatThrownBy(() -> read(text.toString(), Map.of())).hasMessageContaining("over 200000 values");
    }

    /** A number is of resources; anything else is the types that are refused. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        EC2WithEBSSample.template       | KeyName VolumeSize AvailabilityZone | 4
        hello_world.yaml                | key_name image admin_pass           | 1
        vm_with_cinder.yaml             | key_name image                      | 3
        servers_in_new_neutron_net.yaml | key_name image flavor public_net private_net_name private_net_cidr private_net_gateway private_net_pool_start private_net_pool_end | 10
        WordPress_2_Instances.template  |                                     | AWS::CloudFormation::Init
        WordPress_NoKey.yaml            |                                     | AWS::CloudFormation::Init
        autoscaling.yaml                |                                     | OS::Heat::AutoScalingGroup OS::Octavia::Pool
        condition.yaml                  |                                     | OS::Heat::TestResource
        native_waitcondition.yaml       |                                     | OS::Heat::WaitCondition OS::Heat::WaitConditionHandle
        """)
    void readsOthersTemplatesOrNamesTheirTypes(String name, String given, String outcome) throws Exception {
        Path file = Path.of(System.getProperty("tiercel.root"), "../shared/data/templates", name);
        assumeTrue(Files.exists(file), "the outside templates are not here");
        String text = Files.readString(file);
        if (given == null) {
            assertThatThrownBy(() -> read(text, Map.of())).hasMessageContainingAll(outcome.split(" ", -1));
        } else {
            var values = Stream.of(given.split(" ", -1))
                    .collect(Collectors.toMap(key -> key, key -> key.equals("VolumeSize") ? "1" : "Abcdef"));
            assertThat(read(text, values).parts()).hasSize(Integer.parseInt(outcome));
        }
    }

    static Stream<Arguments> greedy() {
        String nested = "''";
        for (int level = 0; level < 6; level++) {
            nested = "{'Fn::Sub': ['" + "${a}".repeat(100) + "', {a: " + nested + "}]}";
        }
        return Stream.of(
                Arguments.of(
                        "description: &d " + "x".repeat(400_000) + "\nmetadata: [" + "*d, ".repeat(100) + "]",
                        "32 MiB"),
                Arguments.of("outputs: {a: {value: " + nested + "}}", "500000 steps"),
                Arguments.of(
                        "parameters: {p: {type: string, default: " + "x".repeat(400_000) + "}}\noutputs: {a: {value: ["
                                + "{get_param: p}, ".repeat(100) + "]}}",
                        "32 MiB"),
                Arguments.of(
                        "parameters: {p: {type: string, default: " + "a".repeat(60)
                                + ", constraints: [allowed_pattern: '(.*a){25}b']}}",
                        "in good time"),
                Arguments.of("parameters: {p: {type: string, default: x, hiden: true}}", "does not support hiden"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("greedy")
    void refusesWhatWouldTakeAllTheTimeOrMemoryOrShowAPassword(String more, String cause) {
        assertThatThrownBy(() -> read(HOT + "resources: {}\n" + more, Map.of())).hasMessageContaining(cause);
    }
}
