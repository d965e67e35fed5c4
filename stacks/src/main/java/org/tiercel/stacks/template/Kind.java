package org.tiercel.stacks.template;

import java.util.List;
import java.util.stream.Stream;

/** What a stack can hold, and what a template may say of each. Properties have the names of OpenStack's APIs. */
public enum Kind {
    SERVER(
            "image flavor key_name networks security_groups availability_zone user_data user_data_format config_drive admin_pass block_device_mapping_v2 scheduler_hints",
            "name metadata",
            "flavor",
            "name first_address networks addresses PrivateIp PublicIp PrivateDnsName PublicDnsName AvailabilityZone"),
    VOLUME(
            "availability_zone volume_type image snapshot_id",
            "name description metadata size",
            "size",
            "name size status availability_zone volume_type"),
    ATTACHMENT("server_id volume_id device", "", "server_id volume_id", ""),
    NETWORK("shared", "name description admin_state_up port_security_enabled", "", "name status mtu"),
    SUBNET(
            "network_id cidr ip_version gateway_ip ipv6_ra_mode ipv6_address_mode",
            "name description allocation_pools dns_nameservers enable_dhcp host_routes",
            "network_id cidr",
            "name cidr gateway_ip network_id allocation_pools dns_nameservers ip_version"),
    PORT(
            "network_id fixed_ips mac_address",
            "name description admin_state_up port_security_enabled security_groups allowed_address_pairs",
            "network_id",
            "name fixed_ips mac_address network_id"),
    ROUTER("", "name description admin_state_up external_gateway_info", "", "name external_gateway_info"),
    ROUTER_INTERFACE("router_id subnet_id", "", "router_id subnet_id", ""),
    FLOATING_IP(
            "floating_network_id floating_ip_address fixed_ip_address",
            "description port_id",
            "floating_network_id",
            "floating_ip_address fixed_ip_address port_id floating_network_id"),
    FLOATING_IP_ASSOCIATION("floatingip_id port_id fixed_ip_address", "", "floatingip_id port_id", ""),
    SECURITY_GROUP("", "name description rules", "", "name");

    private final String fixed;
    private final String changeable;
    private final String required;
    private final String attributes;

    Kind(String fixed, String changeable, String required, String attributes) {
        this.fixed = fixed;
        this.changeable = changeable;
        this.required = required;
        this.attributes = attributes;
    }

    List<String> properties() {
        return words(fixed + " " + changeable);
    }

    /** Those that can be given another value without a new resource. */
    public List<String> changeable() {
        return words(changeable);
    }

    List<String> required() {
        return words(required);
    }

    public List<String> attributes() {
        return words(attributes);
    }

    public boolean holdsData() {
        return this == SERVER || this == VOLUME;
    }

    /** Whether another, made from the same properties, would lack its data or its public address. */
    public boolean isIrreplaceable() {
        return holdsData() || this == FLOATING_IP;
    }

    static List<String> words(String text) {
        return Stream.of(text.split(" ", -1)).filter(word -> !word.isEmpty()).toList();
    }
}
