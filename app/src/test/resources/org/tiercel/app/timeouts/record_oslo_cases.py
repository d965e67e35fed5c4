"""Writes oslo-cases.json: what the real oslo.config, with Nova's own options, makes of tricky files.

Run it from this folder, with Nova on PYTHONPATH.
"""
import json
import pathlib
import tempfile

import nova.conf
from oslo_messaging._drivers import impl_rabbit
from oslo_messaging.rpc import client

RPC = "DEFAULT.rpc_response_timeout"
HTTP = "neutron.timeout"
URL = "mysql+pymysql://nova:x@db/nova"


def rpc(text):
    return RPC, {"nova.conf": "[DEFAULT]\n" + text}


def http(text):
    return HTTP, {"nova.conf": text}


def layered(option, main, **extra):
    folder = {"nova.conf.d/" + name.replace("_", "."): text for name, text in extra.items()}
    return option, {"nova.conf": main, **folder}


CASES = {
    "a colon": rpc("rpc_response_timeout: 7"),
    "a colon before an equals sign": rpc("rpc_response_timeout: 7=8"),
    "double quotes": rpc('rpc_response_timeout = "7"'),
    "single quotes with spaces": rpc("rpc_response_timeout = ' 7 '"),
    "unmatched quotes": rpc("rpc_response_timeout = \"7'"),
    "a lone quote": http('[neutron]\ntimeout = "'),
    "an inline hash": rpc("rpc_response_timeout = 7 # seconds"),
    "an inline semicolon": rpc("rpc_response_timeout = 7 ; seconds"),
    "comments": rpc("#rpc_response_timeout = 7\n;rpc_response_timeout = 8"),
    "a unit": rpc("rpc_response_timeout = 60s"),
    "a fraction": rpc("rpc_response_timeout = 7.0"),
    "a sign and zeros": rpc("rpc_response_timeout = +007"),
    "an underscore": rpc("rpc_response_timeout = 1_000"),
    "hexadecimal": rpc("rpc_response_timeout = 0x10"),
    "no-break spaces": rpc("rpc_response_timeout\u00a0=\u00a07\u00a0"),
    "repeated": rpc("rpc_response_timeout = 7\nrpc_response_timeout = 8"),
    "a bad value that is overridden": rpc("rpc_response_timeout = x\nrpc_response_timeout = 8"),
    "a repeated section": rpc("rpc_response_timeout = 7\n[a]\n[DEFAULT]\nrpc_response_timeout = 8"),
    "an option in capitals": rpc("RPC_RESPONSE_TIMEOUT = 7"),
    "an option with dashes": rpc("rpc-response-timeout = 7"),
    "a value on the next line": rpc("rpc_response_timeout =\n  7"),
    "an indented option": rpc("host = a\n  rpc_response_timeout = 7"),
    "an indented comment": rpc("rpc_response_timeout = 7\n  # why"),
    "indented after a blank line": rpc("host = a\n\n  rpc_response_timeout = 7"),
    "indented after a comment": rpc("host = a\n# b\n  c"),
    "a line of spaces": rpc("   \t\nrpc_response_timeout = 7  \n  "),
    "no separator": rpc("rpc_response_timeout 7"),
    "no name": rpc("= 7"),
    "CRLF": http("[neutron]\r\ntimeout = 7\r\n"),
    "CR": http("[neutron]\rtimeout = 7\r"),
    "a section in capitals": http("[NEUTRON]\ntimeout = 7"),
    "DEFAULT in small letters": (RPC, {"nova.conf": "[default]\nrpc_response_timeout = 7"}),
    "spaces in a section": http("[ neutron ]\ntimeout = 7"),
    "a comment after a section": http("[neutron] # a\ntimeout = 7"),
    "an empty section name": http("[]\ntimeout = 7"),
    "no section": http("timeout = 7"),
    "DEFAULT is not inherited": http("[DEFAULT]\ntimeout = 7\n[neutron]"),
    "auth_section is not inherited": http("[neutron]\nauth_section = shared\n[shared]\ntimeout = 7"),
    "a removed name": http("[neutron]\nurl_timeout = 7"),
    "empty": http("[neutron]\ntimeout ="),
    "below the minimum": ("DEFAULT.vif_plugging_timeout", {"nova.conf": "[DEFAULT]\nvif_plugging_timeout = -1"}),
    "a flag": ("DEFAULT.vif_plugging_is_fatal", {"nova.conf": "[DEFAULT]\nvif_plugging_is_fatal = OFF"}),
    "a bad flag": ("DEFAULT.vif_plugging_is_fatal", {"nova.conf": "[DEFAULT]\nvif_plugging_is_fatal = n"}),
    "$name in its group": http("[neutron]\nhttp_retries = 7\ntimeout = $http_retries"),
    "$name of a default": http("[neutron]\ntimeout = $http_retries"),
    "$name in DEFAULT": http("[DEFAULT]\nreport_interval = 7\n[neutron]\ntimeout = ${report_interval}0"),
    "$name as a number": http("[DEFAULT]\nreport_interval = +07\n[neutron]\ntimeout = 1$report_interval"),
    "${group.name}": http("[cinder]\ntimeout = 7\n[neutron]\ntimeout = ${cinder.timeout}"),
    "$group.name": http("[cinder]\ntimeout = 7\n[neutron]\ntimeout = $cinder.timeout"),
    "${DEFAULT.name}": http("[neutron]\ntimeout = ${DEFAULT.report_interval}"),
    "$name of nothing": http("[neutron]\ntimeout = ${cinder.timeout}"),
    "$name unknown": http("[neutron]\ntimeout = $nothing"),
    "$name of itself": http("[neutron]\ntimeout = $timeout"),
    "an escaped dollar": http("[neutron]\ntimeout = \\$http_retries"),
    "config_dir in a file": (
        RPC, {"nova.conf": "[DEFAULT]\nconfig_dir = HERE/more", "more/a.conf": "[DEFAULT]\nrpc_response_timeout = 7"}),
    "a later file": layered(HTTP, "[neutron]\ntimeout = 7", a_conf="[neutron]\ntimeout = 8"),
    "files by code point": layered(HTTP, "", a_conf="[neutron]\ntimeout = 8", B_conf="[neutron]\ntimeout = 9"),
    "files that are not read": layered(
        HTTP, "[neutron]\ntimeout = 7", a_ini="[neutron]\ntimeout = 8", _b_conf="[neutron]\ntimeout = 9"),
    "$name from a later file": layered(
        HTTP, "[neutron]\ntimeout = $report_interval", a_conf="[DEFAULT]\nreport_interval = 8"),
    "a deprecated name": ("database.connection", {"nova.conf": f"[DEFAULT]\nsql_connection = {URL}?read_timeout=7"}),
    "a deprecated group": ("database.connection", {"nova.conf": f"[sql]\nconnection = {URL}?read_timeout=7"}),
    "the new name first": (
        "database.connection",
        {"nova.conf": f"[database]\nconnection = {URL}?read_timeout=7\nsql_connection = {URL}?read_timeout=8"}),
    "a deprecated name in a later file": layered(
        "database.connection", f"[database]\nconnection = {URL}?read_timeout=7",
        a_conf=f"[sql]\nconnection = {URL}?read_timeout=8"),
}
for name in """DEFAULT.rpc_response_timeout DEFAULT.long_rpc_timeout DEFAULT.report_interval DEFAULT.service_down_time
        DEFAULT.instance_build_timeout DEFAULT.reboot_timeout DEFAULT.vif_plugging_timeout DEFAULT.vif_plugging_is_fatal
        DEFAULT.block_device_allocate_retries DEFAULT.block_device_allocate_retries_interval neutron.timeout
        neutron.http_retries cinder.timeout cinder.http_retries glance.timeout glance.num_retries placement.timeout
        keystone.timeout oslo_messaging_rabbit.heartbeat_timeout_threshold
        oslo_messaging_rabbit.heartbeat_rate""".split():
    CASES["the default of " + name] = name, {"nova.conf": ""}

conf = nova.conf.CONF
conf.register_opts(client._client_opts)
conf.register_opts(impl_rabbit.rabbit_opts, "oslo_messaging_rabbit")
lines = []
for title, (option, files) in CASES.items():
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            path = pathlib.Path(folder, name)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(text.replace("HERE", folder).encode())
        section, name = option.split(".")
        try:
            conf([], default_config_files=[folder + "/nova.conf"], default_config_dirs=[folder + "/nova.conf.d"])
            value = (conf if section == "DEFAULT" else conf[section])[name]
            value = "none" if value is None else str(value).lower().rpartition("read_timeout=")[2]
        except Exception:
            value = "refused"
        conf.clear()
    lines.append(json.dumps({"title": title, "option": option, "files": files, "value": value}))
pathlib.Path("oslo-cases.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
