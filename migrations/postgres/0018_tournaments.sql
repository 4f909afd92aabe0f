-- Tournaments that the server holds. `tournament_games` becomes a view with the same columns.

-- One without `rules` is not held here: an earlier release played it, or it is a copy of another server's.
ALTER TABLE tournaments ADD COLUMN id TEXT; -- in addresses and commands
ALTER TABLE tournaments ADD COLUMN title TEXT;
ALTER TABLE tournaments ADD COLUMN organiser_id BIGINT REFERENCES players;
ALTER TABLE tournaments ADD COLUMN system TEXT NOT NULL DEFAULT 'round_robin';
ALTER TABLE tournaments ADD COLUMN rules JSONB;
ALTER TABLE tournaments ADD COLUMN scenery TEXT;
ALTER TABLE tournaments ADD COLUMN own_bots BOOLEAN NOT NULL DEFAULT TRUE; -- one command runs all its bots
ALTER TABLE tournaments ADD COLUMN private BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE tournaments ADD COLUMN listed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE tournaments ADD COLUMN status TEXT;
ALTER TABLE tournaments ADD COLUMN next_status TEXT; -- what it has been told to become
ALTER TABLE tournaments ADD COLUMN note TEXT;
ALTER TABLE tournaments ADD COLUMN starts_at TIMESTAMPTZ;
ALTER TABLE tournaments ADD COLUMN started_at TIMESTAMPTZ;
ALTER TABLE tournaments ADD COLUMN paused_at TIMESTAMPTZ;
ALTER TABLE tournaments ADD COLUMN ends_at TIMESTAMPTZ;
ALTER TABLE tournaments ADD COLUMN ended_at TIMESTAMPTZ;
ALTER TABLE tournaments ADD COLUMN rounds_begun BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN games BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN sprt JSONB;
ALTER TABLE tournaments ADD COLUMN epoch BIGINT NOT NULL DEFAULT 0; -- raised by each node that takes it over
ALTER TABLE tournaments ADD COLUMN revision BIGINT NOT NULL DEFAULT 0; -- raised by each order
ALTER TABLE tournaments ADD COLUMN node_id BIGINT; -- the command's own server, if that runs it
CREATE UNIQUE INDEX tournaments_by_id ON tournaments (id);
CREATE INDEX tournaments_in_play ON tournaments (status)
    WHERE status IN ('coming', 'running') OR next_status IS NOT NULL OR (status = 'paused' AND NOT own_bots);
CREATE INDEX tournaments_listed ON tournaments (created_at, id) WHERE listed;
CREATE INDEX tournaments_by_organiser ON tournaments (organiser_id, created_at);

CREATE TABLE tournament_secrets (
    tournament TEXT PRIMARY KEY REFERENCES tournaments,
    code       TEXT,
    address    BIGINT -- a keyed hash of its organiser's, until it is over
);

-- A person's `bot` and `version` are empty.
ALTER TABLE tournament_entrants ADD COLUMN player_id BIGINT REFERENCES players;
ALTER TABLE tournament_entrants ADD COLUMN bot_name TEXT;
ALTER TABLE tournament_entrants ADD COLUMN state TEXT NOT NULL DEFAULT 'active';
ALTER TABLE tournament_entrants ADD COLUMN entered_at TIMESTAMPTZ;
ALTER TABLE tournament_entrants ADD COLUMN strength DOUBLE PRECISION NOT NULL DEFAULT 1500; -- its lobby rating when it entered
ALTER TABLE tournament_entrants ADD COLUMN connection BIGINT; -- a number for the connection by which a bot last entered
ALTER TABLE tournament_entrants ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN place BIGINT;
ALTER TABLE tournament_entrants ADD COLUMN points DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN wins BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN draws BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN losses BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN unopposed BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN missed BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN lost_turns BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tournament_entrants ADD COLUMN buchholz_cut1 DOUBLE PRECISION;
ALTER TABLE tournament_entrants ADD COLUMN buchholz DOUBLE PRECISION;
ALTER TABLE tournament_entrants ADD COLUMN sonneborn_berger DOUBLE PRECISION;
CREATE INDEX tournament_entrants_by_player ON tournament_entrants (player_id, tournament);

-- No foreign key to `matches`: they may have been played on another server.
CREATE TABLE tournament_pairings (
    tournament TEXT NOT NULL REFERENCES tournaments,
    pairing    BIGINT NOT NULL,
    round      BIGINT NOT NULL,
    seed       BIGINT NOT NULL, -- what an option's `{seed}` stands for
    attempt    BIGINT NOT NULL, -- raised when its match is aborted
    match_id   TEXT COLLATE "C", -- once it has a result
    paired_at  TIMESTAMPTZ NOT NULL,
    ended_at   TIMESTAMPTZ,
    PRIMARY KEY (tournament, pairing)
);
CREATE INDEX tournament_pairings_open ON tournament_pairings (tournament, pairing) WHERE ended_at IS NULL;
CREATE INDEX tournament_pairings_by_round ON tournament_pairings (tournament, round);

CREATE TABLE tournament_seats (
    tournament TEXT NOT NULL,
    pairing    BIGINT NOT NULL,
    seat       BIGINT NOT NULL,
    entrant    BIGINT NOT NULL,
    outcome    TEXT, -- played, absent or unopposed
    rank       BIGINT,
    side       BIGINT,
    points     DOUBLE PRECISION,
    lost_turns BIGINT,
    PRIMARY KEY (tournament, pairing, seat),
    FOREIGN KEY (tournament, pairing) REFERENCES tournament_pairings
);
CREATE INDEX tournament_seats_by_entrant ON tournament_seats (tournament, entrant, pairing);

-- Written in the commit that makes the match, so that its key refuses a second one.
CREATE TABLE tournament_matches (
    tournament TEXT NOT NULL REFERENCES tournaments,
    pairing    BIGINT NOT NULL,
    attempt    BIGINT NOT NULL,
    match_id   TEXT COLLATE "C" NOT NULL UNIQUE REFERENCES matches,
    arrival_ms BIGINT NOT NULL, -- the time that its players have to come
    PRIMARY KEY (tournament, pairing, attempt)
);

ALTER TABLE tournament_games RENAME TO tournament_games_before_upgrade;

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
SELECT p.tournament, p.round, a.entrant AS first_entrant, b.entrant AS second_entrant, p.match_id,
    a.points AS first_points, p.ended_at AS at, a.lost_turns AS first_lost_turns, b.lost_turns AS second_lost_turns
FROM tournament_pairings p
JOIN tournament_seats a ON a.tournament = p.tournament AND a.pairing = p.pairing AND a.seat = 0
JOIN tournament_seats b ON b.tournament = p.tournament AND b.pairing = p.pairing AND b.seat = 1
WHERE a.outcome = 'played' AND b.outcome = 'played' AND NOT EXISTS (
    SELECT 1 FROM tournament_seats c WHERE c.tournament = p.tournament AND c.pairing = p.pairing AND c.seat = 2);
COMMENT ON VIEW tournament_games IS
    'Who beat whom in a tournament? A row for each game of two that was played.';

CREATE VIEW tournament_standings AS
SELECT e.tournament, t.title, t.game, t.system, t.status, e.place, e.entrant, e.player_id,
    COALESCE(p.name, e.bot) AS player, NULLIF(e.version, '') AS version, e.state, e.points,
    e.wins + e.draws + e.losses AS games, e.wins, e.draws, e.losses, e.unopposed, e.missed, e.lost_turns,
    e.buchholz_cut1, e.buchholz, e.sonneborn_berger, e.rating, e.rating_low, e.rating_high
FROM tournament_entrants e JOIN tournaments t ON t.name = e.tournament LEFT JOIN players p ON p.id = e.player_id;
COMMENT ON VIEW tournament_standings IS
    'How does a tournament stand? A row for each entrant.';

CREATE VIEW tournament_results AS
SELECT s.tournament, g.round, s.pairing, g.match_id, s.seat, s.entrant, e.player_id, COALESCE(p.name, e.bot) AS player,
    s.outcome, s.rank, s.side, s.points, s.lost_turns, g.paired_at, g.ended_at
FROM tournament_seats s
JOIN tournament_pairings g ON g.tournament = s.tournament AND g.pairing = s.pairing
JOIN tournament_entrants e ON e.tournament = s.tournament AND e.entrant = s.entrant
LEFT JOIN players p ON p.id = e.player_id
WHERE g.ended_at IS NOT NULL;
COMMENT ON VIEW tournament_results IS
    'Where did a tournament''s points come from? A row for each seat of a game, a heat, a forfeit or a bye.';

-- Whoever could read the table can read the three views, and a host's own views read the new one.
DO $$ DECLARE statement TEXT; BEGIN
    FOR statement IN
        WITH old AS (SELECT * FROM pg_class WHERE oid = 'tournament_games_before_upgrade'::regclass)
        SELECT format('GRANT SELECT ON tournament_games, tournament_standings, tournament_results TO %s',
            CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
        FROM old, aclexplode(relacl) WHERE grantee <> relowner AND privilege_type = 'SELECT'
        UNION
        SELECT format('CREATE OR REPLACE VIEW %s %s AS %s', v.oid::regclass,
            'WITH (' || array_to_string(v.reloptions, ', ') || ')',
            replace(pg_get_viewdef(v.oid), '_before_upgrade', ''))
        FROM old JOIN pg_depend d ON d.refobjid = old.oid AND d.classid = 'pg_rewrite'::regclass
        JOIN pg_rewrite r ON r.oid = d.objid JOIN pg_class v ON v.oid = r.ev_class AND v.relkind = 'v'
    LOOP
        EXECUTE statement;
    END LOOP;
END $$;

DROP TABLE tournament_games_before_upgrade;
