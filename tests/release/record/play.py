"""Fills a database through a running server, with all that the tests look for."""

import shlex
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from harness import Bastide, Json, User, wait_for

PASSWORD = "a walled town"
WEEK_MS = 7 * 24 * 3600 * 1000
TRACK = "--set track=oval.track"
MAP = "--set map=blocks.map --set citizens=20"
# It opens the throttle and never steers.
LOST_RIDER = """exec:sed -un 's/.*"type":"tick".*/{"throttle":0.4}/p'"""


class Play:
    def __init__(self, bastide: Bastide, address: str) -> None:
        self.bastide, self.address = bastide, address
        password = bastide.run("admin", "grant", "Root").strip()
        admin = User(address, "log_in", name="Root", password=password)
        member = User(address, "register", name="Zoë", password=PASSWORD)
        guest = User(address, "sign_up", name="Guest")
        bot = member.ask("create_token", bot="Zoë's bot")["token"]
        guest.ask("tell", player=member.id, text="Another game?")
        self.accounts: dict[str, Json] = {
            "admin": {"id": admin.id, "token": admin.token, "password": password},
            "member": {"id": member.id, "token": member.token, "password": PASSWORD},
            "guest": {"id": guest.id, "token": guest.token},
            "members_bot": {"id": bot["token"]["bot"]["id"], "token": bot["secret"]},
        }
        self.cases: dict[str, list[str]] = {}
        self.running: dict[str, Json] = {}

    def user(self, account: str) -> User:
        return User(self.address, "sign_in", token=self.accounts[account]["token"])

    def match(self, case: str, words: str) -> None:
        command = ["match", *shlex.split(words), "--json", "--server", self.address]
        self.cases[case] = [it["match"] for it in self.bastide.json_lines(*command)]

    def finish_matches(self) -> None:
        with ThreadPoolExecutor() as pool:
            games = (self.carcassonne, self.races, self.cities)
            for game in [pool.submit(it) for it in games]:
                game.result()

    def duel(self, case: str, users: list[User], **spec: object) -> str:
        created = users[0].ask("create", game="carcassonne", seats=2, **spec)["created"]
        for user in users:
            user.ask("join", **created)
        self.cases[case] = [created["match_id"]]
        return self.cases[case][0]

    def carcassonne(self) -> None:
        users = [self.user("member"), self.user("guest")]
        match = self.duel("resigned_after_both_moved", users)
        for turn in range(6):
            users[turn % 2].move(match, turn % 2)
        users[0].ask("say", match_id=match, text="Well played, I give up.")
        users[0].ask("resign", match_id=match, seat=0)

        # With no followers, neither scores.
        match = self.duel("tie", users)
        while any(it.move(match, seat, claims=False) for seat, it in enumerate(users)):
            pass

        match = self.duel("aborted", users)
        users[0].move(match, 0)
        self.user("admin").ask("abort", match_id=match)

        absent = User(self.address, "sign_up", name="Absent")
        match = self.duel("never_moved", [users[0], absent], turn_ms=2000)
        while users[0].move(match, 0) or users[0].latest["match"]["status"] == "running":
            users[0].hear()

        self.match("duels", "carcassonne --bots invader,builder --games 12 --parallel 2")
        tournament = "tournament carcassonne --bots random,greedy --rounds 1 --name Cup"
        self.bastide.run(*tournament.split(), "--server", self.address)

    def races(self) -> None:
        field = "line,line:easy,neural,cruiser,racer,daredevil,bruiser,line"
        self.match("race_of_newcomers", f"motocross {TRACK} --set laps=1 --bots {field}")
        self.resign_after_winning("winner_resigned", "line,line:easy,cruiser")
        self.resign_after_winning("winner_of_two_resigned", "line,line:easy")
        field = shlex.quote(f"line,{LOST_RIDER}")
        rules = f"{TRACK} --set laps=1 --set time_limit_s=22"
        self.match("did_not_finish", f"motocross {rules} --bots {field}")

    def resign_after_winning(self, case: str, field: str) -> None:
        """Seat 0 is the member's bot, which a second connection resigns at the finish."""
        winner = self.user("members_bot")
        words = f"motocross {TRACK} --set laps=2 --bots {field} --tokens {winner.token}"
        running = f"""SELECT match_id FROM seats JOIN matches ON id = match_id
            WHERE player_id = {winner.id} AND status = 'running'"""
        with ThreadPoolExecutor() as pool:
            race = pool.submit(self.match, case, words)
            match = wait_for(case, lambda: self.bastide.sql(running))[0]["match_id"]
            riders = winner.follow(match, 0)["view"]["riders"]
            while not any(it["race_ms"] for it in riders):
                winner.hear()
                riders = winner.latest["update"]["view"]["riders"]
            assert not any(it["race_ms"] for it in riders[1:]), "seat 0 did not win"
            winner.ask("resign", match_id=match, seat=0)
            race.result()

    def cities(self) -> None:
        for case, scenario, seats, limit_s in [
            ("escort", "escort", 3, 15),
            ("escort_from_file", "mission.toml", 3, 40),
            ("protest", "protest", 4, 15),
        ]:
            rules = f"--set scenario={scenario} --set time_limit_s={limit_s}"
            # New accounts, so that the allies of one match are opponents in no other.
            model = {"name": "squad", "version": "1"}
            names = (f"{case} {seat}" for seat in range(seats))
            bots = [User(self.address, "sign_up", name=it, bot=model) for it in names]
            tokens = ",".join(it.token for it in bots)
            self.match(case, f"urban {MAP} {rules} --bots squad --copies {seats} --tokens {tokens}")
        rules = "--set scenario=roam --set time_limit_s=120 --fast"
        self.match("open_city", f"urban {MAP} {rules} --bots killer,killer,socialiser")

    def leave_matches_running(self, until_stopped: ExitStack) -> None:
        """Starts one of each kind, with clocks that outlast the tests."""
        users = [self.user("member"), self.user("guest")]
        match = self.duel("running", users, turn_ms=WEEK_MS, private=True)
        for turn in range(4):
            users[turn % 2].move(match, turn % 2)
        users[1].ask("say", match_id=match, text="Back soon.")
        self.note_running("carcassonne", self.cases.pop("running")[0], ["member", "guest"])

        self.cases["waiting"] = [users[0].create("carcassonne", 3)]
        users[0].ask("join", match_id=self.cases["waiting"][0])

        city = {"map": "blocks", "citizens": 20}
        mission = {**city, "scenario": "escort", "time_limit_s": 7200}
        self.open("mission", "urban", mission, ["member", "guest"])
        self.open("open_city", "urban", {**city, "scenario": "roam"}, ["member", "members_bot"])
        race = {"track": "oval", "laps": 50, "time_limit_s": 7200}
        self.open("race", "motocross", race, ["members_bot", "guest"])

        token = self.accounts["members_bot"]["token"]
        for game, model in [("motocross", "line"), ("urban", "socialiser")]:
            words = f"bot {game} --model {model} --no-queue --server {self.address}"
            until_stopped.enter_context(self.bastide.start(*words.split(), "--token", token))
        lap = f"""SELECT 1 FROM commands
            WHERE kind = 'lap' AND match_id = '{self.running["race"]["id"]}'"""
        wait_for("a lap", lambda: self.bastide.sql(lap))

    def open(self, name: str, game: str, options: Json, accounts: list[str]) -> None:
        """Starts a real-time match on the scenery that its game's finished matches had."""
        used = self.bastide.sql(f"SELECT scenery FROM matches WHERE game = '{game}'")[0]
        users = [self.user(it) for it in accounts]
        match = users[0].create(game, len(users), options=options, turn_ms=WEEK_MS, **used)
        for user in users:
            user.ask("join", match_id=match)
        for seat, user in enumerate(users):
            user.move(match, seat, claims=False)
        self.note_running(name, match, accounts)

    def note_running(self, name: str, match: str, accounts: list[str]) -> None:
        tokens = [self.accounts[it]["token"] for it in accounts]
        self.running[name] = {"id": match, "tokens": tokens}
