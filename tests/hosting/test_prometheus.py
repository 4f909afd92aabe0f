"""Prometheus's own tool judges the metrics and the example alert rules."""

import re

from programs import ROOT, wait_for

from server import Server

RULES = ROOT / "deploy/alerts.yml"


def test_promtool_accepts_the_rules(here):
    assert "SUCCESS" in here.run("promtool", "check", "rules", "--lint-fatal", RULES)


def test_promtool_accepts_the_metrics_which_have_all_that_the_rules_name(here):
    # Some families appear only with a certificate, or while a city runs.
    server = Server(here, has_certificate=True)
    server.admin.ask(join={"match_id": server.open_city(server.import_yard())})
    wait_for(lambda: server.metric("region_load") and server.metric("game_ticks_total"), "a city")

    metrics = server.get("/metrics")
    assert here.run("promtool", "check", "metrics", given=metrics) == ""
    named = set(re.findall(r"\bbastide_\w+", RULES.read_text()))
    assert named and named <= set(re.findall(r"^bastide_\w+", metrics, re.MULTILINE))
