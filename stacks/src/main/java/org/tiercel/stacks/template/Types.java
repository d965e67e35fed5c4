package org.tiercel.stacks.template;

import static java.util.Objects.requireNonNull;
import static org.tiercel.stacks.template.Document.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.tiercel.core.BadInput;

/** The types that a template may name, and how their properties become those of a {@link Kind}. */
final class Types {
    /** @param renames each {@code theirs=ours} */
    record Type(Kind kind, String renames) {}

    static final Map<String, Type> ALL = Map.ofEntries(
            Map.entry("OS::Nova::Server", new Type(Kind.SERVER, "")),
            Map.entry("OS::Cinder::Volume", new Type(Kind.VOLUME, "")),
            Map.entry(
                    "OS::Cinder::VolumeAttachment",
                    new Type(Kind.ATTACHMENT, "instance_uuid=server_id mountpoint=device")),
            Map.entry("OS::Neutron::Net", new Type(Kind.NETWORK, "")),
            Map.entry("OS::Neutron::Subnet", new Type(Kind.SUBNET, "network=network_id")),
            Map.entry("OS::Neutron::Port", new Type(Kind.PORT, "network=network_id")),
            Map.entry("OS::Neutron::Router", new Type(Kind.ROUTER, "")),
            Map.entry(
                    "OS::Neutron::RouterInterface",
                    new Type(Kind.ROUTER_INTERFACE, "router=router_id subnet=subnet_id")),
            Map.entry("OS::Neutron::FloatingIP", new Type(Kind.FLOATING_IP, "floating_network=floating_network_id")),
            Map.entry("OS::Neutron::FloatingIPAssociation", new Type(Kind.FLOATING_IP_ASSOCIATION, "")),
            Map.entry("OS::Neutron::SecurityGroup", new Type(Kind.SECURITY_GROUP, "")),
            Map.entry(
                    "AWS::EC2::Instance",
                    new Type(
                            Kind.SERVER,
                            "ImageId=image InstanceType=flavor KeyName=key_name SecurityGroups=security_groups"
                                    + " SecurityGroupIds=security_groups AvailabilityZone=availability_zone UserData=user_data Tags=tags Volumes=volumes")),
            Map.entry(
                    "AWS::EC2::Volume",
                    new Type(Kind.VOLUME, "Size=size AvailabilityZone=availability_zone Tags=tags")),
            Map.entry(
                    "AWS::EC2::VolumeAttachment",
                    new Type(Kind.ATTACHMENT, "InstanceId=server_id VolumeId=volume_id Device=device")),
            Map.entry(
                    "AWS::EC2::SecurityGroup",
                    new Type(
                            Kind.SECURITY_GROUP,
                            "GroupDescription=description SecurityGroupIngress=ingress SecurityGroupEgress=egress")));

    /** The keys that the entries of a property may have. */
    private static final Map<String, String> ENTRIES = Map.of(
            "networks",
            "network uuid port fixed_ip",
            "fixed_ips",
            "subnet subnet_id ip_address",
            "external_gateway_info",
            "network enable_snat",
            "block_device_mapping_v2",
            "volume_id boot_index device_name",
            "volumes",
            "VolumeId Device",
            "tags",
            "Key Value",
            "rules",
            "direction ethertype protocol port_range_min port_range_max remote_ip_prefix remote_group_id remote_mode",
            "ingress",
            "IpProtocol FromPort ToPort CidrIp SourceSecurityGroupId SourceSecurityGroupName",
            "egress",
            "IpProtocol FromPort ToPort CidrIp");

    /** Of the properties that hold lists, those that are taken apart while the template is read. */
    private static final Set<String> NEEDED_AT_ONCE = Set.of("ingress", "egress", "volumes", "tags");

    private Types() {}

    static ObjectNode properties(Document document, String place, String typeName, JsonNode given) throws BadInput {
        Type type = requireNonNull(ALL.get(typeName));
        boolean amazon = typeName.startsWith("AWS::");
        var names = new HashMap<String, String>();
        (amazon ? List.<String>of() : type.kind().properties()).forEach(name -> names.put(name, name));
        Kind.words(type.renames())
                .forEach(
                        pair -> names.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1)));
        document.expect(given, place, typeName, names.keySet());
        ObjectNode properties = JSON.objectNode();
        for (var field : given.properties()) {
            String name = requireNonNull(names.get(field.getKey()));
            JsonNode value = field.getValue();
            if (value.isNull() && !name.equals("gateway_ip")) {
                continue;
            }
            String at = place + "/" + field.getKey();
            if (Deferred.isCall(value)) {
                if (NEEDED_AT_ONCE.contains(name)) {
                    throw document.problem(
                            at,
                            field.getKey()
                                    + " must be a list that does not wait for a resource as a whole. Its entries may.");
                }
            } else {
                value = Lists.holdsOne(name) ? Lists.of(value) : value;
                for (JsonNode entry : ENTRIES.containsKey(name) ? Document.list(value) : List.<JsonNode>of()) {
                    if (entry.isNull()) {
                        throw document.problem(at, field.getKey() + " has an entry with nothing in it.");
                    }
                    document.expect(entry, at, field.getKey(), Kind.words(requireNonNull(ENTRIES.get(name))));
                }
            }
            if (properties.replace(name, value) != null) {
                throw document.problem(
                        place + "/" + field.getKey(), field.getKey() + " says the same as another property. Give one.");
            }
        }
        for (String name : type.kind().required()) {
            if (!properties.has(name)) {
                String spelt = names.keySet().stream()
                        .filter(theirs -> name.equals(names.get(theirs)))
                        .sorted()
                        .findFirst()
                        .orElse(name);
                throw document.problem(place, typeName + " needs the property " + spelt + ".");
            }
        }
        if (properties.path("user_data_format").asText().equals("SOFTWARE_CONFIG")) {
            throw document.problem(place + "/user_data_format", "SOFTWARE_CONFIG needs Heat's agents. Use RAW.");
        }
        if (type.kind() == Kind.SERVER && !properties.has("image") && !properties.has("block_device_mapping_v2")) {
            throw document.problem(place, "a server needs an image, or a volume to boot from.");
        }
        if (type.kind() == Kind.SERVER
                && !properties.path("security_groups").isEmpty()
                && properties.path("networks").valueStream().anyMatch(nic -> nic.hasNonNull("port"))) {
            throw document.problem(
                    place + "/security_groups",
                    "Nova gives no security_groups to a port that exists. Give them to the port.");
        }
        try {
            Lists.check(properties);
        } catch (BadInput e) {
            throw document.problem(place, e.getMessage());
        }
        return amazon ? fromAmazon(properties) : properties;
    }

    private static ObjectNode fromAmazon(ObjectNode properties) {
        if (properties.has("tags")) {
            ObjectNode metadata = JSON.objectNode();
            properties
                    .remove("tags")
                    .forEach(tag -> metadata.set(tag.path("Key").asText(), tag.get("Value")));
            properties.set("metadata", metadata);
        }
        for (String direction : List.of("ingress", "egress")) {
            for (JsonNode theirs : properties.path(direction)) {
                ObjectNode rule =
                        properties.withArrayProperty("rules").addObject().put("direction", direction);
                Map.of(
                                "IpProtocol",
                                "protocol",
                                "FromPort",
                                "port_range_min",
                                "ToPort",
                                "port_range_max",
                                "CidrIp",
                                "remote_ip_prefix",
                                "SourceSecurityGroupId",
                                "remote_group_id",
                                "SourceSecurityGroupName",
                                "remote_group_id")
                        .forEach((from, to) -> {
                            if (theirs.has(from) && !theirs.get(from).asText().equals("-1")) {
                                rule.set(to, theirs.get(from));
                            }
                        });
            }
            properties.remove(direction);
        }
        return properties;
    }
}
