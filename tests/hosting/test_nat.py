"""Two volunteers in one city, each at a home behind a router of its own, and a server outside."""

import json
import shlex
import sys
from pathlib import Path

from programs import BINARY, Machine, wait_for

from server import Server

SERVER = "203.0.113.1"
# What came by relay is still shown for 2.3 s, which is 46 ticks.
LINGER_TICKS = 60
WATCHED_TICKS = 20

ROUTER = """
table ip home {{
    counter to_peer {{}}
    counter from_peer {{}}
    chain nat {{
        type nat hook postrouting priority srcnat
        oifname wan masquerade {mapping}
    }}
    chain input {{
        type filter hook input priority filter; policy drop
    }}
    chain forward {{
        type filter hook forward priority filter; policy drop
        iifname lan ip daddr != {server} counter name to_peer
        iifname lan accept
        ct state established ip saddr != {server} counter name from_peer
        ct state established accept
    }}
}}
"""


class Home:
    def __init__(self, here, number, mapping):
        programs = here.programs
        self.router, computer = Machine(programs, "--net"), Machine(programs, "--net")
        here.shell(f"""
            ip link add home{number} type veth peer wan netns {self.router.pid}
            ip link set home{number} master internet up""")
        self.router.shell(f"""
            ip link add lan type veth peer eth0 netns {computer.pid}
            ip address add 203.0.113.1{number}/24 dev wan
            ip address add 192.168.1.1/24 dev lan
            ip link set wan up
            ip link set lan up
            echo 1 >/proc/sys/net/ipv4/ip_forward""")
        self.router.run("nft", "-f", "-", given=ROUTER.format(mapping=mapping, server=SERVER))
        computer.shell("""
            ip address add 192.168.1.2/24 dev eth0
            ip link set eth0 up
            ip route add default via 192.168.1.1""")
        self.notes = programs.folder / f"seen{number}"
        self.notes.touch()
        onlooker = [sys.executable, Path(__file__).with_name("onlooker.py"), self.notes]
        self.bot = computer.start(
            *[BINARY, "bot", "urban", "--relay", "--no-queue", "--server", f"{SERVER}:7420"],
            *["--model", f"exec:{shlex.join(map(str, onlooker))}", "--name", f"Home {number}"],
            *["--data", programs.folder / f"home{number}"],
        )

    def packets(self, counter):
        listing = self.router.run("nft", "--json", "list", "counter", "home", counter)
        return json.loads(listing)["nftables"][-1]["counter"]["packets"]

    def views(self):
        """Pairs of a tick and the citizens that were seen then."""
        return [json.loads(line) for line in self.notes.read_text().split("\n")[:-1]]


def open_city(here, mapping=""):
    here.shell(f"""
        ip link add internet type bridge
        ip address add {SERVER}/24 dev internet
        ip link set internet up""")
    server = Server(here)
    homes = [Home(here, number, mapping) for number in (1, 2)]
    city = server.open_city(server.import_yard())
    for home in homes:
        player = int(home.bot.logs(r"is online at .* as player (\d+)")[1])
        server.admin.ask(invite={"match_id": city, "player": player})
    return server, homes


def assert_the_crowd_moves(homes, after_ticks=0):
    for home in homes:
        wait_for(home.views, "a first view")
    first = max(home.views()[-1][0] for home in homes) + after_ticks
    for home in homes:

        def crowds(home=home):
            later = [str(seen) for tick, seen in home.views() if tick > first and seen]
            return len(set(later)) >= WATCHED_TICKS

        wait_for(crowds, "citizens who move")
        assert "connecting again" not in home.bot.log


def test_peers_relay_through_home_routers_and_are_served_directly_once_those_forbid_it(here):
    server, homes = open_city(here)
    wait_for(lambda: server.metric("region_relayed") == 2, "both to have the region by relay")
    assert_the_crowd_moves(homes, LINGER_TICKS)
    assert all(home.packets("from_peer") > 0 for home in homes)

    wait_for(lambda: server.metric("region_relayed") == 2, "both to have it still")
    fallbacks = server.metric("relay_fallbacks_total")
    for home in homes:
        home.router.run("nft", f"insert rule home forward iifname wan ip saddr != {SERVER} drop")
    wait_for(lambda: server.metric("relay_fallbacks_total") > fallbacks, "the fallback")
    assert_the_crowd_moves(homes, LINGER_TICKS)
    assert server.metric("region_relayed") < 2


def test_peers_are_served_directly_behind_nats_that_give_each_destination_another_port(here):
    server, homes = open_city(here, "fully-random")
    wait_for(lambda: all(home.packets("to_peer") for home in homes), "both to dial")
    assert_the_crowd_moves(homes)
    wait_for(lambda: server.metric("relay_demotions_total"), "the link to be given up")
    assert_the_crowd_moves(homes, LINGER_TICKS)
    assert server.metric("region_relayed") < 2
    assert [home.packets("from_peer") for home in homes] == [0, 0]
