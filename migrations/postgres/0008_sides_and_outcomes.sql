-- Sides and outcomes, and corrections to the results that are stored already. The ratings are
-- worked out again by the program, which takes a ranked seat without an outcome as its cue.

ALTER TABLE seats ADD COLUMN side BIGINT; -- the same for allies, or NULL if it plays for itself
ALTER TABLE seats ADD COLUMN outcome TEXT; -- won, drawn, lost or unopposed
ALTER TABLE seats ADD COLUMN rated_before BIGINT NOT NULL DEFAULT 0; -- the matches behind rating_before
CREATE INDEX seats_without_outcome ON seats (match_id) WHERE rank IS NOT NULL AND outcome IS NULL;

-- Its players have agreed that it is aborted if they all leave.
ALTER TABLE matches ADD COLUMN transient BOOLEAN NOT NULL DEFAULT FALSE;

-- The certificate and key for HTTPS, where the host gives none.
ALTER TABLE service_key ADD COLUMN https_pem TEXT;

-- A hash of the code that played, or NULL if it cannot be known.
ALTER TABLE tournaments ADD COLUMN build TEXT;
ALTER TABLE tournament_games ADD COLUMN first_lost_turns BIGINT;
ALTER TABLE tournament_games ADD COLUMN second_lost_turns BIGINT;

-- An idle server writes this row now and then, to learn whether the disk is full.
CREATE TABLE write_probe (
    id BIGINT PRIMARY KEY,
    at TIMESTAMPTZ NOT NULL
);

-- In a mission or a protest the seats take the roles in turn.
UPDATE seats SET side = CASE
    WHEN m.options ->> 'rules' IS NOT NULL THEN CASE WHEN
        m.options #> '{rules,roles}' -> (seat % jsonb_array_length(m.options #> '{rules,roles}'))::int ->> 'part'
        IN ('interceptor', 'steward') THEN 1 ELSE 0 END
    WHEN lower(m.options ->> 'scenario') = 'protest' THEN seat % 2
    ELSE seat % 3 % 2
END
FROM matches m WHERE m.id = match_id AND m.game = 'urban' AND NOT m.open_seats;

-- A rider who did not finish has no time.
UPDATE seats SET score = NULL
WHERE match_id IN (SELECT id FROM matches WHERE game = 'motocross') AND score IS NOT NULL
AND NOT EXISTS (
    SELECT 1 FROM commands c WHERE c.match_id = seats.match_id AND c.kind = 'finished'
    AND CAST(c.body -> 'happened' -> 'finished' ->> 'seat' AS BIGINT) = seats.seat
);

-- One who resigned after finishing gets their place back.
UPDATE seats SET rank = placed.rank FROM (
    SELECT match_id, seat, rank() OVER (
        PARTITION BY match_id ORDER BY score DESC NULLS LAST, CASE WHEN score IS NULL THEN rank END
    ) AS rank
    FROM seats WHERE match_id IN (
        SELECT match_id FROM seats JOIN matches m ON m.id = match_id
        WHERE m.game = 'motocross' AND retired IS NOT NULL AND score IS NOT NULL
    )
) placed
WHERE placed.match_id = seats.match_id AND placed.seat = seats.seat;

-- A match is not rated if a seat never began to play: it made no move, and as a rider it passed no
-- timing line. A log that has lost its beginning cannot tell.
UPDATE matches SET unrated = 'not_played'
WHERE status = 'finished' AND unrated IS NULL
AND EXISTS (SELECT 1 FROM commands c WHERE c.match_id = matches.id AND c.stream = 0 AND c.seq = 1)
AND EXISTS (
    SELECT 1 FROM seats s WHERE s.match_id = matches.id AND NOT EXISTS (
        SELECT 1 FROM commands c WHERE c.match_id = s.match_id AND (
            (c.seat = s.seat AND NOT c.timeout AND c.body -> 'moved' IS NOT NULL)
            OR (c.kind = 'split'
                AND CAST(c.body -> 'happened' -> 'split' ->> 'seat' AS BIGINT) = s.seat)
        )
    )
);

CREATE OR REPLACE VIEW current_types AS
SELECT t.player_id, p.name AS player, t.game, t.type,
    CASE WHEN t.type <> 'unknown' THEN t.confidence END AS confidence, t.actions, t.model_version,
    t.since, t.checked_at
FROM player_types t JOIN players p ON p.id = t.player_id
WHERE t.until IS NULL;

CREATE OR REPLACE VIEW type_history AS
SELECT t.player_id, p.name AS player, t.game, t.type,
    CASE WHEN t.type <> 'unknown' THEN t.confidence END AS confidence, t.actions, t.model_version,
    t.since, t.until
FROM player_types t JOIN players p ON p.id = t.player_id;

CREATE OR REPLACE VIEW player_summary AS
SELECT g.player_id, g.player, g.kind, g.game, g.matches, g.wins, g.mean_score, r.rating,
    t.type, CASE WHEN t.type <> 'unknown' THEN t.confidence END AS confidence, l.label,
    count_actions(g.player_id, g.game) AS actions,
    g.first_match_at, g.last_match_at, g.draws
FROM (
    SELECT s.player_id, p.name AS player, p.kind, m.game,
        count(*) FILTER (WHERE m.status = 'finished') AS matches,
        count(*) FILTER (WHERE s.outcome = 'won') AS wins,
        count(*) FILTER (WHERE s.outcome = 'drawn') AS draws,
        CAST(avg(s.score) AS DOUBLE PRECISION) AS mean_score,
        min(m.started_at) AS first_match_at, max(m.started_at) AS last_match_at
    FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
    WHERE m.started_at IS NOT NULL
    GROUP BY s.player_id, p.name, p.kind, m.game
) g
LEFT JOIN ratings r ON r.player_id = g.player_id AND r.game = g.game
LEFT JOIN player_types t ON t.player_id = g.player_id AND t.game = g.game AND t.until IS NULL
LEFT JOIN player_labels l ON l.player_id = g.player_id AND l.game = g.game;

CREATE OR REPLACE VIEW match_results AS
SELECT s.match_id, m.game, m.started_at, m.ended_at, m.unrated, s.seat, s.player_id,
    p.name AS player, s.bot_name, s.score, s.rank,
    CASE WHEN s.outcome = 'won' THEN 1 ELSE 0 END AS won, s.retired,
    CASE WHEN s.outcome = 'drawn' THEN 1 ELSE 0 END AS drawn, s.side
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
WHERE m.status = 'finished';

CREATE OR REPLACE VIEW head_to_head AS
SELECT a.player_id, p.name AS player, b.player_id AS opponent_id, o.name AS opponent, m.game,
    count(*) AS matches,
    count(*) FILTER (WHERE a.rank < b.rank) AS wins,
    count(*) FILTER (WHERE a.rank = b.rank) AS draws,
    count(*) FILTER (WHERE a.rank > b.rank) AS losses
FROM seats a
JOIN matches m ON m.id = a.match_id AND m.status = 'finished' AND NOT m.open_seats
JOIN seats b ON b.match_id = a.match_id AND b.player_id <> a.player_id
    AND (a.side IS NULL OR b.side <> a.side)
JOIN players p ON p.id = a.player_id JOIN players o ON o.id = b.player_id
GROUP BY a.player_id, p.name, b.player_id, o.name, m.game;

-- Before version 15, Postgres lets every role create tables, and so the analysts that there are.
DO $$ BEGIN
    IF EXISTS (
        SELECT 1 FROM pg_class, aclexplode(relacl) granted
        WHERE oid = 'match_logs'::regclass AND granted.grantee <> relowner
    ) THEN
        EXECUTE format('GRANT CREATE ON SCHEMA %I TO CURRENT_USER', current_schema());
        EXECUTE format('REVOKE CREATE ON SCHEMA %I FROM PUBLIC', current_schema());
    END IF;
END $$;
