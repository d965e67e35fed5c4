"""What stacks need beyond the usual lab: Heat, a second back end, a public network, and images that run user data."""

from . import cloud, processes, services, setup
from .api import Cloud
from .layout import ETC, PASSWORD

# The seconds that a guest takes to boot.
IMAGES = {"scripted": 0, "scripted-slow": 20}
# Random bytes, with no private half.
PUBLIC_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINBKS5LTqVPjT77Eynkc3wK5bbwb1fsoGlp7SrMQ28uS"
SECOND_BACKEND = {"host": "compute-2@local", "binary": "cinder-volume"}


def up() -> None:
    admin = Cloud()
    if not admin.get("keystone", "/services?type=orchestration")["services"]:
        print("Setting up Heat")
        processes.run("mariadb", f"--defaults-file={ETC}/mariadb.cnf", "-e", "CREATE DATABASE IF NOT EXISTS heat")
        setup.manage("heat-manage", "db_sync")
        add_heats_users(admin)
        add_things_for_templates(admin)
        setup.add_service(admin, "orchestration", "heat", "/v1/%(project_id)s")
    cloud.start(*services.FOR_STACKS)
    admin.call("PUT", "cinder", "/os-services/enable", SECOND_BACKEND)
    pools = "/scheduler-stats/get_pools"
    processes.wait_for("the second back end", lambda: len(admin.get("cinder", pools)["pools"]) == 2)


def down() -> None:
    Cloud().call("PUT", "cinder", "/os-services/disable", SECOND_BACKEND)
    for name in services.FOR_STACKS:
        processes.end(name)


def add_heats_users(admin: Cloud) -> None:
    domain = admin.post("keystone", "/domains", {"domain": {"name": "heat"}})["domain"]["id"]
    user = admin.post("keystone", "/users", {"user": {"name": "heat-admin", "domain_id": domain, "password": PASSWORD}})
    role = admin.get("keystone", "/roles?name=admin")["roles"][0]["id"]
    admin.call("PUT", "keystone", f"/domains/{domain}/users/{user['user']['id']}/roles/{role}")
    admin.post("keystone", "/roles", {"role": {"name": "heat_stack_user"}})


def add_things_for_templates(admin: Cloud) -> None:
    for name, seconds in IMAGES.items():
        setup.add_image(admin, name, lab_boot_seconds=str(seconds))
    for backend in ("lab", "local"):
        volume_type = {"name": backend, "extra_specs": {"volume_backend_name": backend}}
        admin.post("cinder", "/types", {"volume_type": volume_type})
    # Not the administrator's, so that a server which names no network has only one to choose from.
    owner = {"project_id": admin.get("keystone", "/projects?name=demo")["projects"][0]["id"]}
    network = admin.post("neutron", "/networks", {"network": {"name": "public", "router:external": True, **owner}})
    subnet = {"network_id": network["network"]["id"], "ip_version": 4, "cidr": "203.0.113.0/24", **owner}
    admin.post("neutron", "/subnets", {"subnet": subnet})
    admin.post("nova", "/os-keypairs", {"keypair": {"name": "lab", "public_key": PUBLIC_KEY}})
