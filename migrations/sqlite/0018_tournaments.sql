-- Tournaments that the server holds. `tournament_games` becomes a view with the same columns.

-- One without `rules` is not held here: an earlier release played it, or it is a copy of another server's.
ALTER TABLE tournaments ADD COLUMN id TEXT; -- in addresses and commands
ALTER TABLE tournaments ADD COLUMN title TEXT;
ALTER TABLE tournaments ADD COLUMN organiser_id INTEGER REFERENCES players;
ALTER TABLE tournaments ADD COLUMN system TEXT NOT NULL DEFAULT 'round_robin';
ALTER TABLE tournaments ADD COLUMN rules TEXT;
ALTER TABLE tournaments ADD COLUMN scenery TEXT;
ALTER TABLE tournaments ADD COLUMN own_bots BOOLEAN NOT NULL DEFAULT TRUE; -- one command runs all its bots
ALTER TABLE tournaments ADD COLUMN private BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE tournaments ADD COLUMN listed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE tournaments ADD COLUMN status TEXT;
ALTER TABLE tournaments ADD COLUMN next_status TEXT; -- what it has been told to become
ALTER TABLE tournaments ADD COLUMN note TEXT;
ALTER TABLE tournaments ADD COLUMN starts_at TEXT;
ALTER TABLE tournaments ADD COLUMN started_at TEXT;
ALTER TABLE tournaments ADD COLUMN paused_at TEXT;
ALTER TABLE tournaments ADD COLUMN ends_at TEXT;
ALTER TABLE tournaments ADD COLUMN ended_at TEXT;
ALTER TABLE tournaments ADD COLUMN rounds_begun INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN games INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN sprt TEXT;
ALTER TABLE tournaments ADD COLUMN epoch INTEGER NOT NULL DEFAULT 0; -- raised by each node that takes it over
ALTER TABLE tournaments ADD COLUMN revision INTEGER NOT NULL DEFAULT 0; -- raised by each order
ALTER TABLE tournaments ADD COLUMN node_id INTEGER; -- the command's own server, if that runs it
CREATE UNIQUE INDEX tournaments_by_id ON tournaments (id);
CREATE INDEX tournaments_in_play ON tournaments (status)
    WHERE status IN ('coming', 'running') OR next_status IS NOT NULL OR (status = 'paused' AND NOT own_bots);
CREATE INDEX tournaments_listed ON tournaments (created_at, id) WHERE listed;
CREATE INDEX tournaments_by_organiser ON tournaments (organiser_id, created_at);

CREATE TABLE tournament_secrets (
    tournament TEXT PRIMARY KEY REFERENCES tournaments,
    code       TEXT,
    address    INTEGER -- a keyed hash of its organiser's, until it is over
);

-- A person's `bot` and `version` are empty.
ALTER TABLE tournament_entrants ADD COLUMN player_id INTEGER REFERENCES players;
ALTER TABLE tournament_entrants ADD COLUMN bot_name TEXT;
ALTER TABLE tournament_entrants ADD COLUMN state TEXT NOT NULL DEFAULT 'active';
ALTER TABLE tournament_entrants ADD COLUMN entered_at TEXT;
ALTER TABLE tournament_entrants ADD COLUMN strength REAL NOT NULL DEFAULT 1500; -- its lobby rating when it entered
ALTER TABLE tournament_entrants ADD COLUMN connection INTEGER; -- a number for the connection by which a bot last entered
ALTER TABLE tournament_entrants ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN place INTEGER;
ALTER TABLE tournament_entrants ADD COLUMN points REAL NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN wins INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN draws INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN losses INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN unopposed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN missed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN lost_turns INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN buchholz_cut1 REAL;
ALTER TABLE tournament_entrants ADD COLUMN buchholz REAL;
ALTER TABLE tournament_entrants ADD COLUMN sonneborn_berger REAL;
CREATE INDEX tournament_entrants_by_player ON tournament_entrants (player_id, tournament);

-- No foreign key to `matches`: they may have been played on another server.
CREATE TABLE tournament_pairings (
    tournament TEXT NOT NULL REFERENCES tournaments,
    pairing    INTEGER NOT NULL,
    round      INTEGER NOT NULL,
    seed       INTEGER NOT NULL, -- what an option's `{seed}` stands for
    attempt    INTEGER NOT NULL, -- raised when its match is aborted
    match_id   TEXT, -- once it has a result
    paired_at  TEXT NOT NULL,
    ended_at   TEXT,
    PRIMARY KEY (tournament, pairing)
) WITHOUT ROWID;
CREATE INDEX tournament_pairings_open ON tournament_pairings (tournament, pairing) WHERE ended_at IS NULL;
CREATE INDEX tournament_pairings_by_round ON tournament_pairings (tournament, round);

CREATE TABLE tournament_seats (
    tournament TEXT NOT NULL,
    pairing    INTEGER NOT NULL,
    seat       INTEGER NOT NULL,
    entrant    INTEGER NOT NULL,
    outcome    TEXT, -- played, absent or unopposed
    rank       INTEGER,
    side       INTEGER,
    points     REAL,
    lost_turns INTEGER,
    PRIMARY KEY (tournament, pairing, seat),
    FOREIGN KEY (tournament, pairing) REFERENCES tournament_pairings
) WITHOUT ROWID;
CREATE INDEX tournament_seats_by_entrant ON tournament_seats (tournament, entrant, pairing);

-- Written in the commit that makes the match, so that its key refuses a second one.
CREATE TABLE tournament_matches (
    tournament TEXT NOT NULL REFERENCES tournaments,
    pairing    INTEGER NOT NULL,
    attempt    INTEGER NOT NULL,
    match_id   TEXT NOT NULL UNIQUE REFERENCES matches,
    arrival_ms INTEGER NOT NULL, -- the time that its players have to come
    PRIMARY KEY (tournament, pairing, attempt)
) WITHOUT ROWID;

-- A host's own views then go on naming `tournament_games`.
PRAGMA legacy_alter_table = ON;
ALTER TABLE tournament_games RENAME TO tournament_games_before_upgrade;
PRAGMA legacy_alter_table = OFF;

CREATE TEMPORARY TABLE numbered AS
SELECT *, row_number() OVER (PARTITION BY tournament ORDER BY round, first_entrant, second_entrant) - 1 AS pairing
FROM tournament_games_before_upgrade;

INSERT INTO tournament_pairings
SELECT tournament, pairing, round, 0, 0, match_id, at, at FROM numbered;

INSERT INTO tournament_seats
SELECT tournament, pairing, 0, first_entrant, 'played', CASE WHEN first_points = 0 THEN 2 ELSE 1 END,
    CAST(NULL AS BIGINT), first_points, first_lost_turns
FROM numbered
UNION ALL
SELECT tournament, pairing, 1, second_entrant, 'played', CASE WHEN first_points = 1 THEN 2 ELSE 1 END,
    NULL, 1 - first_points, second_lost_turns
FROM numbered;

DROP TABLE numbered;

UPDATE tournaments SET title = name,
    games = (SELECT count(*) FROM tournament_pairings WHERE tournament = name),
    rounds_begun = (SELECT COALESCE(max(round) + 1, 0) FROM tournament_pairings WHERE tournament = name);

UPDATE tournament_entrants
SET points = s.points, wins = s.wins, draws = s.draws, losses = s.losses, lost_turns = s.lost_turns
FROM (
    SELECT tournament, entrant, sum(points) AS points, count(*) FILTER (WHERE points = 1) AS wins,
        count(*) FILTER (WHERE points = 0.5) AS draws, count(*) FILTER (WHERE points = 0) AS losses,
        COALESCE(sum(lost_turns), 0) AS lost_turns
    FROM tournament_seats GROUP BY tournament, entrant
) s
WHERE s.tournament = tournament_entrants.tournament AND s.entrant = tournament_entrants.entrant;

CREATE VIEW tournament_games AS
-- Who beat whom in a tournament? A row for each game of two that was played.
SELECT p.tournament, p.round, a.entrant AS first_entrant, b.entrant AS second_entrant, p.match_id,
    a.points AS first_points, p.ended_at AS at, a.lost_turns AS first_lost_turns, b.lost_turns AS second_lost_turns
FROM tournament_pairings p
JOIN tournament_seats a ON a.tournament = p.tournament AND a.pairing = p.pairing AND a.seat = 0
JOIN tournament_seats b ON b.tournament = p.tournament AND b.pairing = p.pairing AND b.seat = 1
WHERE a.outcome = 'played' AND b.outcome = 'played' AND NOT EXISTS (
    SELECT 1 FROM tournament_seats c WHERE c.tournament = p.tournament AND c.pairing = p.pairing AND c.seat = 2);

CREATE VIEW tournament_standings AS
-- How does a tournament stand? A row for each entrant.
SELECT e.tournament, t.title, t.game, t.system, t.status, e.place, e.entrant, e.player_id,
    COALESCE(p.name, e.bot) AS player, NULLIF(e.version, '') AS version, e.state, e.points,
    e.wins + e.draws + e.losses AS games, e.wins, e.draws, e.losses, e.unopposed, e.missed, e.lost_turns,
    e.buchholz_cut1, e.buchholz, e.sonneborn_berger, e.rating, e.rating_low, e.rating_high
FROM tournament_entrants e JOIN tournaments t ON t.name = e.tournament LEFT JOIN players p ON p.id = e.player_id;

CREATE VIEW tournament_results AS
-- Where did a tournament's points come from? A row for each seat of a game, a heat, a forfeit or a bye.
SELECT s.tournament, g.round, s.pairing, g.match_id, s.seat, s.entrant, e.player_id, COALESCE(p.name, e.bot) AS player,
    s.outcome, s.rank, s.side, s.points, s.lost_turns, g.paired_at, g.ended_at
FROM tournament_seats s
JOIN tournament_pairings g ON g.tournament = s.tournament AND g.pairing = s.pairing
JOIN tournament_entrants e ON e.tournament = s.tournament AND e.entrant = s.entrant
LEFT JOIN players p ON p.id = e.player_id
WHERE g.ended_at IS NOT NULL;

DROP TABLE tournament_games_before_upgrade;
