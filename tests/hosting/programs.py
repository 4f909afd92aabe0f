"""Runs programs in namespaces, and waits for what they do."""

import itertools
import os
import re
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
BINARY = Path(os.environ.get("BASTIDE", ROOT / "target/debug/bastide")).absolute()
PATIENCE_S = 90


def wait_for(look, what):
    """Repeats `look` until it gives something true, and gives that."""
    deadline = time.monotonic() + PATIENCE_S
    while not (found := look()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
    return found


class Program:
    def __init__(self, command, file):
        self.file = file
        with file.open("w") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log)

    @property
    def log(self):
        return self.file.read_text()

    def logs(self, pattern):
        """Waits until its log has this, and gives the match."""

        def look():
            has_ended, found = self.process.poll() is not None, re.search(pattern, self.log)
            assert found or not has_ended, f"{self.process.args} has ended"
            return found

        return wait_for(look, f"{pattern!r} from {self.process.args}")

    def stop(self):
        self.process.kill()
        self.process.communicate()
        print(*self.process.args, f"\n{self.log[-4000:]}")


class Programs:
    """Those of one test, which end together. A test that fails shows their logs."""

    def __init__(self, folder, cleanup):
        self.folder, self.cleanup, self.numbers = folder, cleanup, itertools.count()

    def start(self, command):
        program = Program(command, self.folder / f"{next(self.numbers)}.log")
        self.cleanup.callback(program.stop)
        return program


class Machine:
    """A place to run programs. It has its own namespace of each kind that is named, as "--net"."""

    def __init__(self, programs, *kinds):
        self.programs, self.entry = programs, []
        if kinds:
            # The namespaces have no names, so they go when their last process does.
            keeper = programs.start(["unshare", *kinds, "sh", "-c", "echo ready && exec cat"])
            keeper.logs("ready")
            self.pid = keeper.process.pid
            self.entry = ["nsenter", f"--target={self.pid}", *kinds]

    def start(self, *command):
        return self.programs.start([*self.entry, *map(str, command)])

    def run(self, *command, given=""):
        """Gives what it prints, to either stream."""
        done = subprocess.run(
            [*self.entry, *map(str, command)],
            input=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=2 * PATIENCE_S,
            check=False,
        )
        assert done.returncode == 0, done.stdout
        return done.stdout

    def shell(self, script):
        return self.run("sh", "-eu", given=script)

    def self_signed(self, folder):
        """Makes a certificate for localhost that is its own authority, and gives the files."""
        certificate, key = f"{folder}/own.pem", f"{folder}/own.key"
        self.shell(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
            "-addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE "
            f"-out '{certificate}' -keyout '{key}'"
        )
        return certificate, key
