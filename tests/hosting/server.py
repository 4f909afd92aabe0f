"""A server beside the test, and an admin who is connected to it."""

import json
import ssl
from urllib.request import urlopen

from programs import BINARY, PATIENCE_S
from websockets.sync.client import connect


def yard(side_m):
    """A grid with no walls, as Moving AI writes it."""
    rows = ("." * side_m + "\n") * side_m
    return f"type octile\nheight {side_m}\nwidth {side_m}\nmap\n{rows}"


class Server:
    def __init__(self, machine, settings="", has_certificate=False):
        self.machine, self.url, self.tls, self.trust = machine, "http://localhost:7420", None, []
        folder = machine.programs.folder
        if has_certificate:
            certificate, key = machine.self_signed(folder)
            settings += f'\n[tls]\ncertificate = "{certificate}"\nkey = "{key}"'
            self.url, self.trust = "https://localhost:7420", ["--cacert", certificate]
            self.tls = ssl.create_default_context(cafile=certificate)
        config = folder / "bastide.toml"
        config.write_text(f'data = "server"\nhouse_bots = 0\n{settings}')
        self.command = [BINARY, "--config", config]
        self.program = machine.start(*self.command, "serve", "--listen", "0.0.0.0:7420")
        self.program.logs("ready; open")
        self.admin = self.member("Admin", "grant")

    def run(self, *words):
        return self.machine.run(*self.command, *words)

    def member(self, name, verb="add"):
        password = self.run("admin", verb, name).partition("password:")[2].split()[0]
        return Member(self, name, password)

    def get(self, path):
        with urlopen(self.url + path, context=self.tls, timeout=PATIENCE_S) as answer:
            return answer.read().decode()

    def api(self, path, *flags):
        """Asks as the admin, with these flags of curl's."""
        curl = ["curl", "-sS", "--fail-with-body", "--oauth2-bearer", self.admin.token, *self.trust]
        return json.loads(self.machine.run(*curl, *flags, f"{self.url}/api{path}") or "null")

    def metric(self, name):
        """Its sum over all labels."""
        lines = (line.split() for line in self.get("/metrics").splitlines())
        return sum(float(it[-1]) for it in lines if it[0].partition("{")[0] == f"bastide_{name}")

    def import_yard(self, side_m=16):
        """Gives the hash of a map so small that citizens are always within sight."""
        file = self.machine.programs.folder / "yard.map"
        file.write_text(yard(side_m))
        return self.api("/imports/urban", "-F", f"file=@{file}")["scenery"]

    def open_city(self, scenery):
        options = {"scenario": "roam", "citizens": 12}
        spec = {"game": "urban", "seats": 1, "scenery": scenery, "options": options}
        return self.admin.ask(create=spec)["created"]["match_id"]


class Member:
    def __init__(self, server, name, password):
        url = server.url.replace("http", "ws") + "/ws"
        connection = connect(url, ssl=server.tls, max_queue=None, open_timeout=PATIENCE_S)
        self.socket = server.machine.programs.cleanup.enter_context(connection)
        self.socket.send(json.dumps({"hello": {"min_version": 1, "max_version": 1}}))
        account = self.ask(log_in={"name": name, "password": password})["signed_in"]
        self.token, self.id = account["token"], account["player"]["id"]

    def ask(self, **request):
        self.socket.send(json.dumps({"request": {"id": 1, "request": request}}))
        while "reply" not in (message := json.loads(self.socket.recv(PATIENCE_S))):
            assert "rejected" not in message, message
        return message["reply"]["reply"]
