package org.tiercel.lab.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Templates that were written for Heat, as they are. */
@Tag("long")
@Tag("stacks")
class OthersTemplatesTest extends WithStacks {
    private static Path template(String name) {
        Path file = ROOT.resolve("../shared/data/templates").resolve(name);
        assumeTrue(Files.exists(file), "the outside templates are not here");
        return file;
    }

    private void assertComesUpAndGoes(Path file, String parameters, String output) throws Exception {
        var before = census();
        assertThat(stack(Stream.concat(
                                Stream.of("up", "shop", "-t", file.toString()),
                                Stream.of(parameters.split(" ", -1)).map("--parameter="::concat))
                        .toArray(String[]::new)))
                .containsPattern(output);

        stack("down", "shop", "--yes");
        assertThat(census()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource({
        "hello_world.yaml, key_name=lab image=tiny flavor=small admin_pass=Secret1, server_networks .*198.18",
        "vm_with_cinder.yaml, key_name=lab image=tiny flavor=small, instance_networks",
        "servers_in_new_neutron_net.yaml, key_name=lab image=tiny flavor=small public_net=public private_net_name=inner private_net_cidr=10.9.0.0/24"
                + " private_net_gateway=10.9.0.1 private_net_pool_start=10.9.0.10 private_net_pool_end=10.9.0.20, server2_public_ip +203.0.113"
    })
    void hotComesUp(String name, String parameters, String output) throws Exception {
        assertComesUpAndGoes(template(name), parameters, output);
    }

    @Test
    void cloudFormationComesUp() throws Exception {
        Path file = template("EC2WithEBSSample.template");
        openstack("flavor create m1.small --ram 64 --vcpus 1 --disk 1");
        afterwards(() -> openstack("flavor delete m1.small"));
        openstack("image create F17-x86_64-cfntools --file " + Files.writeString(folder.resolve("image"), "no disk"));
        afterwards(() -> openstack("image delete F17-x86_64-cfntools"));

        assertComesUpAndGoes(file, "KeyName=lab", "(?s)Ec2Instance:/dev/vdc1: ready.*PublicIP +198.18");
    }

    @Test
    void theOthersAreRefusedByTheirTypes() throws Exception {
        for (var refusal : Map.of(
                        "WordPress_2_Instances.template",
                        "AWS::CloudFormation::Init",
                        "WordPress_NoKey.yaml",
                        "AWS::CloudFormation::Init",
                        "autoscaling.yaml",
                        "OS::Heat::AutoScalingGroup",
                        "condition.yaml",
                        "OS::Heat::TestResource",
                        "native_waitcondition.yaml",
                        "OS::Heat::WaitCondition")
                .entrySet()) {
            assertThat(tiercel.command(
                                    "stack",
                                    "plan",
                                    "shop",
                                    "-t",
                                    template(refusal.getKey()).toString())
                            .output())
                    .containsPattern("line \\d+: Tiercel does not support " + refusal.getValue());
        }
    }
}
