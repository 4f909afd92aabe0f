"""Each test runs in a network namespace of its own, which has only loopback. That needs root."""

import ctypes
import os
from contextlib import ExitStack

import pytest
from programs import Machine, Programs

CLONE_NEWNET = 0x40000000
LIBC = ctypes.CDLL(None, use_errno=True)


@pytest.fixture(autouse=True)
def own_network(monkeypatch):
    for name in list(os.environ):
        if name == "DATABASE_URL" or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", os.environ["PATH"] + ":/usr/sbin")
    with open("/proc/thread-self/ns/net") as outside:
        if LIBC.unshare(CLONE_NEWNET) != 0:
            pytest.fail(f"run this as root: unshare: {os.strerror(ctypes.get_errno())}")
        yield
        assert LIBC.setns(outside.fileno(), CLONE_NEWNET) == 0


@pytest.fixture
def here(own_network, tmp_path):
    """The machine that the test itself is on."""
    with ExitStack() as cleanup:
        machine = Machine(Programs(tmp_path, cleanup))
        machine.run("ip", "link", "set", "lo", "up")
        yield machine
