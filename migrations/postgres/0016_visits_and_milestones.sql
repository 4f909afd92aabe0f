-- Visits, waits, and what became of each seat, with the tallies that keep questions about all players quick.

CREATE FUNCTION day_of(at TIMESTAMPTZ) RETURNS DATE IMMUTABLE PARALLEL SAFE
RETURN CAST(at AT TIME ZONE 'UTC' AS DATE);

-- A player's connections that overlap, or that follow each other closely.
CREATE TABLE player_visits (
    player_id      BIGINT REFERENCES players, -- NULL for a page that never signed in
    number         BIGINT NOT NULL, -- among the player's, from 1
    began_ms       BIGINT NOT NULL,
    ended_ms       BIGINT NOT NULL, -- moves on while it lasts
    next_ms        BIGINT, -- when the player's next one began
    connections    BIGINT NOT NULL,
    round_trips    BIGINT NOT NULL, -- how many were measured
    round_trips_us BIGINT NOT NULL, -- their sum
    packets        BIGINT NOT NULL,
    lost_packets   BIGINT NOT NULL,
    day            DATE NOT NULL,
    who            TEXT NOT NULL, -- people, bots or anonymous
    transport      TEXT NOT NULL,
    UNIQUE (player_id, number)
);
CREATE INDEX player_visits_by_day ON player_visits (who, day);

-- The days on which a player came, counted from the one on which their account was made. It outlives their
-- visits.
CREATE TABLE visit_days (
    who        TEXT NOT NULL,
    first_day  DATE NOT NULL,
    days_later BIGINT NOT NULL,
    player_id  BIGINT NOT NULL,
    PRIMARY KEY (who, first_day, days_later, player_id)
);

CREATE TABLE player_waits (
    player_id   BIGINT NOT NULL REFERENCES players,
    began_ms    BIGINT NOT NULL,
    ended_ms    BIGINT NOT NULL,
    day         DATE NOT NULL,
    bot_offered BOOLEAN NOT NULL,
    who         TEXT NOT NULL,
    game        TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    match_id    TEXT COLLATE "C",
    UNIQUE (player_id, began_ms, game)
);
CREATE INDEX player_waits_by_day ON player_waits (who, day);

-- When a player first did each thing that a newcomer must. A row with no step marks a guest who was no
-- newcomer, but someone on the way to log in.
CREATE TABLE milestones (
    player_id         BIGINT PRIMARY KEY REFERENCES players,
    asked_at          TIMESTAMPTZ,
    started_at        TIMESTAMPTZ,
    moved_at          TIMESTAMPTZ,
    finished_at       TIMESTAMPTZ,
    finished_again_at TIMESTAMPTZ,
    finished_seat     TEXT -- the match and seat of `finished_at`, so that it does not count twice
);

-- The program fills this, also for the matches that it finds uncounted. Nodes never wait for each other's
-- rows, because each connection has its own.
CREATE TABLE seat_tallies (
    game      TEXT NOT NULL,
    who       TEXT NOT NULL, -- people, bots or mixed
    day       DATE NOT NULL,
    scenario  TEXT NOT NULL, -- empty if there is none, as are the scenery and the role
    scenery   TEXT COLLATE "C" NOT NULL,
    size      BIGINT NOT NULL,
    seat      BIGINT NOT NULL,
    role      TEXT NOT NULL,
    side      BIGINT NOT NULL, -- or -1
    writer    BIGINT NOT NULL,
    played    BIGINT NOT NULL,
    wins      BIGINT NOT NULL,
    draws     BIGINT NOT NULL,
    resigned  BIGINT NOT NULL,
    forfeited BIGINT NOT NULL,
    scores    BIGINT NOT NULL, -- how many had one
    score_sum DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (game, who, day, scenario, scenery, size, seat, role, side, writer)
);

ALTER TABLE seats ADD COLUMN role TEXT;
ALTER TABLE seats ADD COLUMN seated_at TIMESTAMPTZ;
ALTER TABLE seats ADD COLUMN first_move_at TIMESTAMPTZ; -- of its own, or when it first steered
ALTER TABLE seats ADD COLUMN retired_at TIMESTAMPTZ;
ALTER TABLE matches ADD COLUMN abort_cause TEXT; -- `abort_reason` in a word

ALTER TABLE player_types ADD COLUMN fit DOUBLE PRECISION;
ALTER TABLE player_types ADD COLUMN doubt TEXT; -- why the type is unknown
ALTER TABLE player_types ADD COLUMN probabilities TEXT; -- JSON, by type

UPDATE matches SET abort_cause = CASE
    WHEN abort_reason = 'its seats were not filled in time' THEN 'unfilled'
    WHEN abort_reason = 'one of its players never came' THEN 'no_show'
    WHEN abort_reason = 'all its players have left' THEN 'abandoned'
    WHEN abort_reason = 'an admin aborted it' THEN 'admin'
    WHEN abort_reason LIKE 'the % was declined' THEN 'declined'
    WHEN abort_reason LIKE '%called%off%' OR abort_reason LIKE 'the % was cancelled' THEN 'called_off'
    ELSE 'failed'
END
WHERE status = 'aborted';

UPDATE seats SET role = CASE
    WHEN m.options ->> 'rules' IS NOT NULL THEN substr(
        m.options #> '{rules,roles}' -> (seat % jsonb_array_length(m.options #> '{rules,roles}'))::int ->> 'name',
        1, 64)
    WHEN m.open_seats THEN 'Wanderer'
    WHEN lower(m.options ->> 'scenario') = 'protest' THEN CASE seat % 2 WHEN 0 THEN 'Leaders' ELSE 'Stewards' END
    ELSE CASE seat % 3 WHEN 0 THEN 'Blue' WHEN 1 THEN 'Red' ELSE 'Green' END
END
FROM matches m WHERE m.id = match_id AND m.game = 'urban';

-- In real time a seat's one move says that its page has loaded, so its actions show when it began to play.
-- If those of its match have been deleted, the move must do.
UPDATE seats SET seated_at = time_of(e.joined_ms),
    retired_at = time_of(e.retired_ms),
    first_move_at = CASE WHEN m.game NOT IN ('motocross', 'urban') OR (m.status = 'finished'
        AND NOT EXISTS (SELECT 1 FROM sequences q WHERE q.match_id = m.id))
    THEN time_of(e.moved_ms) END
FROM (
    SELECT match_id, seat, min(at_ms) FILTER (WHERE kind = 'joined') AS joined_ms,
        min(at_ms) FILTER (WHERE kind = 'retired') AS retired_ms,
        min(at_ms) FILTER (WHERE kind NOT IN ('joined', 'retired') AND NOT timeout) AS moved_ms
    FROM log_entries WHERE seat IS NOT NULL GROUP BY match_id, seat
) e JOIN matches m ON m.id = e.match_id
WHERE e.match_id = seats.match_id AND e.seat = seats.seat;

UPDATE seats SET first_move_at = time_of(e.moved_ms)
FROM (
    SELECT q.match_id, q.seat, min(a.at_ms) AS moved_ms
    FROM sequences q JOIN sequence_actions a ON a.sequence_id = q.id
    WHERE q.game IN ('motocross', 'urban') AND a.action NOT IN
        ('idle', 'wait', 'attack', 'shoot', 'defeat', 'eliminate', 'fall', 'lose', 'discover', 'chat',
        'contact', 'overtaken', 'crash', 'put_back')
    GROUP BY q.match_id, q.seat
) e
WHERE e.match_id = seats.match_id AND e.seat = seats.seat;

INSERT INTO visit_days
SELECT who, first_day, day - first_day, id
FROM (
    SELECT id AS player_id, day_of(created_at) AS day FROM players
    UNION SELECT player_id, day FROM player_days
    UNION SELECT player_id, day_of(COALESCE(seated_at, started_at)) FROM seats JOIN matches ON id = match_id
) days JOIN (
    SELECT id, day_of(created_at) AS first_day, CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who
    FROM players p WHERE erased_at IS NULL
) firsts ON id = player_id
WHERE day >= first_day;
