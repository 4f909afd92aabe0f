"""schemathesis tries each operation of the API's description, as an admin."""

import json
import sys
from pathlib import Path

from server import Server, yard

LIMITS = "".join(
    f"{name} = 1000000\n"
    for name in [
        "api_requests_per_second",
        "sign_ups_per_minute",
        "passwords_per_minute",
        "messages_per_minute",
        "sceneries_per_minute",
        "exports_per_minute",
    ]
)
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]
QUICK = ["--seed=1", "--max-examples=8", "--phases=coverage,fuzzing"]


def furnish(server):
    """Gives the server one of each thing that the API can name, and gives their names."""
    member, scenery = server.member("Member"), server.import_yard()

    def post(path, **body):
        return server.api(path, "--json", json.dumps(body))

    def play(*words):
        printed = server.run("match", "--json", "--seed=1", *words)
        return json.loads(next(it for it in printed.splitlines() if it.startswith("{")))["match"]

    finished = [
        play("carcassonne", "--bots=random,random"),
        play("motocross", "--bots=line", "--set=time_limit_s=5", "--fast"),
    ]
    spec = {"game": "carcassonne", "seats": 2, "private": True}
    waiting = member.ask(create=spec)["created"]["match_id"]
    member.ask(join={"match_id": waiting})
    member.ask(follow={"match_id": waiting, "seat": 0})
    member.ask(say={"match_id": waiting, "text": "hello"})
    post("/reports", player=member.id, text="too friendly")
    links = [
        post("/admin/invitations", note="", uses=100, days=1),
        post(f"/admin/players/{member.id}/reset-link"),
    ]

    cup = post("/tournaments", title="Cup", game="carcassonne", system="swiss")

    def ids(path):
        return [it["id"] for it in server.api(path)["items"]]

    def spare_scenery(side_m):
        spare = server.import_yard(side_m)
        body = json.dumps({"name": f"Yard {side_m}", "shared": True})
        server.api(f"/sceneries/urban/{spare}", "-XPUT", "--json", body)
        return spare

    return {
        "game": ["carcassonne", "motocross", "urban"],
        "name": ["Member", "Newcomer", "Other"],
        "password": ["walls and meadows"],
        "secret": [it["path"].partition("#")[2] for it in links],
        "uses": [1],
        "days": [1],
        "file": [yard(20)],
        "imports game": ["urban"],
        "sceneries game": ["urban"],
        "scenery": [scenery],
        "hash": [scenery],
        "player": [member.id],
        "players id": [member.id],
        "matches id": [*finished, waiting],
        "tournaments id": [cup["id"]],
        "title": ["Cup"],
        "chat id": ids("/admin/chat"),
        "reports id": ids("/admin/reports"),
        "invitations id": [it["id"] for it in server.api("/admin/invitations")],
        # What is deleted is there for nothing else.
        "DELETE players id": [server.member("Spare").id],
        "DELETE uploads hash": [spare_scenery(17)],
        "DELETE offer hash": [spare_scenery(18)],
        "DELETE sceneries hash": [spare_scenery(19)],
    }


def fuzz(server, flags):
    """Gives the statuses with which each operation has answered."""
    folder = server.machine.programs.folder
    hooks = Path(__file__).with_name("real_values.py")
    report = server.machine.run(
        *["env", f"--chdir={folder}", f"SCHEMATHESIS_HOOKS={hooks}"],
        f"REAL_VALUES={json.dumps(furnish(server))}",
        *[Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/api/openapi.json"],
        *[f"--header=Authorization: Bearer {server.admin.token}", f"--checks={','.join(CHECKS)}"],
        *["--generation-database=none", "--suppress-health-check=all", "--no-shrink", *flags],
    )
    print(report)
    statuses = {}
    for line in (folder / "answers").read_text().splitlines():
        operation, _, status = line.rpartition(" ")
        statuses.setdefault(operation, set()).add(int(status))
    return statuses


def test_no_request_is_a_server_error_and_each_answer_is_as_described(here):
    server = Server(here, f"[limits]\n{LIMITS}")
    statuses = fuzz(server, QUICK)
    # A method that a path does not have is tried too, and is no operation.
    operations = [it for it in statuses if statuses[it] != {405}]
    never_done = [it for it in operations if min(statuses[it]) >= 300]
    assert len(never_done) < len(operations) / 4, never_done
    assert server.api("/admin/log")["items"], "it is an admin to the end"
    assert "panicked" not in server.program.log
