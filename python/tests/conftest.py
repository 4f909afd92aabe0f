import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

import bastide

ROOT = Path(__file__).parents[2]


class Host:
    """The command line on a data folder of its own, and a server there."""

    def __init__(self, folder):
        self.folder, self.address, self.process = folder, "127.0.0.1:0", None
        self.binary = os.environ.get("BASTIDE", ROOT / "target/debug/bastide")

    def run(self, *arguments):
        command = [self.binary, *map(str, arguments), "--data", self.folder]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self):
        command = [self.binary, "serve", "--listen", self.address, "--data", self.folder]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = "127.0.0.1:" + self.process.stdout.readline().strip(" /\n").split(":")[-1]

    def crash(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()

    def account(self, name):
        return bastide.Account(self.address, name)

    def value(self, sql):
        return self.run("sql", sql, "--format", "csv").splitlines()[1]

    def wait_for(self, attempt):
        """Repeats `attempt` while the bot that it names is not online."""
        deadline = time.monotonic() + 60
        while True:
            try:
                return attempt()
            except ValueError as error:
                if "is online" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.2)


@pytest.fixture
def host(tmp_path, monkeypatch):
    for name in ("DATABASE_URL", "BASTIDE_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("BASTIDE_DATA", str(tmp_path / "bot"))
    host = Host(tmp_path / "server")
    yield host
    if host.process:
        host.crash()


@pytest.fixture
def server(host):
    host.start()
    return host


@pytest.fixture
def root():
    return ROOT
