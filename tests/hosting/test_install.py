"""From an unpacked release to HTTPS. systemd checks the unit, and `setpriv` stands in to run it."""

import configparser
import json
import os
import shlex
import shutil
import signal
import subprocess

import pytest
from programs import BINARY, ROOT, Machine

DOMAIN = "play.test"
UNIT = "etc/systemd/system/bastide.service"
ROOTS = "/run/roots.pem"


@pytest.fixture
def release(tmp_path):
    folder = tmp_path / "bastide 1.0"
    shutil.copytree(ROOT / "deploy", folder / "deploy")
    (folder / "bastide").symlink_to(BINARY)
    return folder


def test_the_files_go_below_destdir_and_an_upgrade_keeps_the_settings(here, release, tmp_path):
    root = tmp_path / "root"
    install = ["env", f"DESTDIR={root}", release / "deploy/install"]
    for domain in ([], ["https://play.test"]):
        refused = subprocess.run([*install, *domain], capture_output=True, text=True, check=False)
        assert refused.returncode == 1 and "give the server's domain" in refused.stderr
    assert not root.exists()

    # A debug build is too large to copy about.
    (release / "bastide").unlink()
    for version, domain in enumerate([DOMAIN, "other.test"]):
        (release / "bastide").write_text(f"#!/bin/sh\necho {version}\n")
        (release / "bastide").chmod(0o755)
        here.run(*install, domain)
        assert here.run(root / "usr/local/bin/bastide") == f"{version}\n"
        assert f'domains = ["{DOMAIN}"]' in (root / "etc/bastide.toml").read_text()
    assert (root / UNIT).is_file()


@pytest.fixture
def host(here, tmp_path):
    """This machine, but what is written to its system's folders is gone after the test."""
    host = Machine(here.programs, "--mount")
    changes, tools = tmp_path / "changes", tmp_path / "tools"
    host.shell(f"""
        mkdir {changes} {tools}
        for folder in /run /var/log {changes}; do mount -t tmpfs -o mode=755 none $folder; done
        for folder in /etc /usr/local /var/lib; do
            own={changes}$folder
            mkdir -p $own/upper $own/work
            mount -t overlay -o lowerdir=$folder,upperdir=$own/upper,workdir=$own/work none $folder
        done
        rm -rf /etc/bastide.toml /var/lib/bastide /etc/hosts
        echo 127.0.0.1 localhost {DOMAIN} >/etc/hosts
        mkdir -p /run/systemd/system
        printf '#!/bin/sh\\necho systemctl "$@"\\n' >{tools}/systemctl
        chmod +x {tools}/systemctl""")
    host.entry += ["env", f"PATH={tools}:{os.environ['PATH']}", f"SSL_CERT_FILE={ROOTS}"]
    return host


def start_pebble(host):
    """It calls port 443, as Let's Encrypt does. Gives the settings that order from it."""
    certificate, key = host.self_signed("/run")
    pebble = {
        "listenAddress": "127.0.0.1:14000",
        "managementListenAddress": "127.0.0.1:15000",
        "certificate": certificate,
        "privateKey": key,
        "tlsPort": 443,
    }
    host.run("tee", "/run/pebble.json", given=json.dumps({"pebble": pebble}))
    steady = ["PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0"]
    host.start("env", *steady, "pebble", "-config", "/run/pebble.json")
    fetch = f"curl -fsS --retry 60 --retry-delay 1 --retry-connrefused --cacert {certificate}"
    host.shell(f"""
        {fetch} https://localhost:14000/dir
        {fetch} https://localhost:15000/roots/0 >{ROOTS}
        cat {certificate} >>{ROOTS}""")
    return '[acme]\ndirectory = "https://localhost:14000/dir"\n'


def test_the_installed_service_gets_to_https_as_a_user_who_may_only_bind_ports(host, release):
    assert "systemctl restart bastide" in host.run(release / "deploy/install", DOMAIN)
    assert host.run("systemd-analyze", "verify", f"/{UNIT}") == ""
    host.run("tee", "-a", "/etc/bastide.toml", given=start_pebble(host))

    unit = configparser.ConfigParser(interpolation=None)
    unit.read_string(host.run("cat", f"/{UNIT}"))
    service = unit["Service"]
    user, state = service["User"], f"/var/lib/{service['StateDirectory']}"
    host.run("install", "-d", "-o", user, "-g", user, "-m", service["StateDirectoryMode"], state)
    as_user = ["setpriv", "--reuid", user, "--regid", user, "--init-groups", "--no-new-privs"]
    only = "-all,+" + service["AmbientCapabilities"].removeprefix("CAP_").lower()
    capabilities = [f"--{it}={only}" for it in ("inh-caps", "ambient-caps", "bounding-set")]
    server = host.start(*as_user, *capabilities, *shlex.split(service["ExecStart"]))
    server.logs("showing a certificate")
    server.logs(f"(?m)^https://{DOMAIN}$")

    curl = ["curl", "-fsSL", "--cacert", ROOTS, "-o", "/dev/null", "-w", "%{url_effective}"]
    assert host.run(*curl, f"http://{DOMAIN}/api/server?a=b") == f"https://{DOMAIN}/api/server?a=b"
    host.shell(f"MAINPID={server.process.pid}; {service['ExecReload']}")
    server.logs("SIGHUP")

    command = [*as_user, "/usr/local/bin/bastide", "--config", "/etc/bastide.toml"]
    assert "Ada is now an admin" in host.run(*command, "admin", "grant", "Ada")
    findings = host.run(*command, "doctor")
    assert f"{DOMAIN}:443 answers over UDP and TCP" in findings, findings
    assert "it is valid until" in findings, findings

    server.process.send_signal(signal.SIGTERM)
    assert server.process.wait(int(service["TimeoutStopSec"])) == 0
