-- Visits, waits, and what became of each seat, with the tallies that keep questions about all players quick.

-- A player's connections that overlap, or that follow each other closely.
CREATE TABLE player_visits (
    player_id      INTEGER REFERENCES players, -- NULL for a page that never signed in
    number         INTEGER NOT NULL, -- among the player's, from 1
    began_ms       INTEGER NOT NULL,
    ended_ms       INTEGER NOT NULL, -- moves on while it lasts
    next_ms        INTEGER, -- when the player's next one began
    connections    INTEGER NOT NULL,
    round_trips    INTEGER NOT NULL, -- how many were measured
    round_trips_us INTEGER NOT NULL, -- their sum
    packets        INTEGER NOT NULL,
    lost_packets   INTEGER NOT NULL,
    day            TEXT NOT NULL,
    who            TEXT NOT NULL, -- people, bots or anonymous
    transport      TEXT NOT NULL,
    UNIQUE (player_id, number)
);
CREATE INDEX player_visits_by_day ON player_visits (who, day);

-- The days on which a player came, counted from the one on which their account was made. It outlives their
-- visits.
CREATE TABLE visit_days (
    who        TEXT NOT NULL,
    first_day  TEXT NOT NULL,
    days_later INTEGER NOT NULL,
    player_id  INTEGER NOT NULL,
    PRIMARY KEY (who, first_day, days_later, player_id)
) WITHOUT ROWID;

CREATE TABLE player_waits (
    player_id   INTEGER NOT NULL REFERENCES players,
    began_ms    INTEGER NOT NULL,
    ended_ms    INTEGER NOT NULL,
    day         TEXT NOT NULL,
    bot_offered BOOLEAN NOT NULL,
    who         TEXT NOT NULL,
    game        TEXT NOT NULL,
    outcome     TEXT NOT NULL,
    match_id    TEXT,
    UNIQUE (player_id, began_ms, game)
);
CREATE INDEX player_waits_by_day ON player_waits (who, day);

-- When a player first did each thing that a newcomer must. A row with no step marks a guest who was no
-- newcomer, but someone on the way to log in.
CREATE TABLE milestones (
    player_id         INTEGER PRIMARY KEY REFERENCES players,
    asked_at          TEXT,
    started_at        TEXT,
    moved_at          TEXT,
    finished_at       TEXT,
    finished_again_at TEXT,
    finished_seat     TEXT -- the match and seat of `finished_at`, so that it does not count twice
);

-- The program fills this, also for the matches that it finds uncounted. Nodes never wait for each other's
-- rows, because each connection has its own.
CREATE TABLE seat_tallies (
    game      TEXT NOT NULL,
    who       TEXT NOT NULL, -- people, bots or mixed
    day       TEXT NOT NULL,
    scenario  TEXT NOT NULL, -- empty if there is none, as are the scenery and the role
    scenery   TEXT NOT NULL,
    size      INTEGER NOT NULL,
    seat      INTEGER NOT NULL,
    role      TEXT NOT NULL,
    side      INTEGER NOT NULL, -- or -1
    writer    INTEGER NOT NULL,
    played    INTEGER NOT NULL,
    wins      INTEGER NOT NULL,
    draws     INTEGER NOT NULL,
    resigned  INTEGER NOT NULL,
    forfeited INTEGER NOT NULL,
    scores    INTEGER NOT NULL, -- how many had one
    score_sum REAL NOT NULL,
    PRIMARY KEY (game, who, day, scenario, scenery, size, seat, role, side, writer)
) WITHOUT ROWID;

ALTER TABLE seats ADD COLUMN role TEXT;
ALTER TABLE seats ADD COLUMN seated_at TEXT;
ALTER TABLE seats ADD COLUMN first_move_at TEXT; -- of its own, or when it first steered
ALTER TABLE seats ADD COLUMN retired_at TEXT;
ALTER TABLE matches ADD COLUMN abort_cause TEXT; -- `abort_reason` in a word

ALTER TABLE player_types ADD COLUMN fit REAL;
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
        m.options ->> ('$.rules.roles[' || (seat % json_array_length(m.options, '$.rules.roles')) || '].name'),
        1, 64)
    WHEN m.open_seats THEN 'Wanderer'
    WHEN lower(m.options ->> 'scenario') = 'protest' THEN CASE seat % 2 WHEN 0 THEN 'Leaders' ELSE 'Stewards' END
    ELSE CASE seat % 3 WHEN 0 THEN 'Blue' WHEN 1 THEN 'Red' ELSE 'Green' END
END
FROM matches m WHERE m.id = match_id AND m.game = 'urban';

-- In real time a seat's one move says that its page has loaded, so its actions show when it began to play.
-- If those of its match have been deleted, the move must do.
UPDATE seats SET seated_at = strftime('%Y-%m-%dT%H:%M:%f+00:00', e.joined_ms / 1000.0, 'unixepoch'),
    retired_at = strftime('%Y-%m-%dT%H:%M:%f+00:00', e.retired_ms / 1000.0, 'unixepoch'),
    first_move_at = CASE WHEN m.game NOT IN ('motocross', 'urban') OR (m.status = 'finished'
        AND NOT EXISTS (SELECT 1 FROM sequences q WHERE q.match_id = m.id))
    THEN strftime('%Y-%m-%dT%H:%M:%f+00:00', e.moved_ms / 1000.0, 'unixepoch') END
FROM (
    SELECT match_id, seat, min(at_ms) FILTER (WHERE kind = 'joined') AS joined_ms,
        min(at_ms) FILTER (WHERE kind = 'retired') AS retired_ms,
        min(at_ms) FILTER (WHERE kind NOT IN ('joined', 'retired') AND NOT timeout) AS moved_ms
    FROM log_entries WHERE seat IS NOT NULL GROUP BY match_id, seat
) e JOIN matches m ON m.id = e.match_id
WHERE e.match_id = seats.match_id AND e.seat = seats.seat;

UPDATE seats SET first_move_at = strftime('%Y-%m-%dT%H:%M:%f+00:00', e.moved_ms / 1000.0, 'unixepoch')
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
SELECT who, first_day, CAST(julianday(day) - julianday(first_day) AS INTEGER), id
FROM (
    SELECT id AS player_id, substr(created_at, 1, 10) AS day FROM players
    UNION SELECT player_id, day FROM player_days
    UNION SELECT player_id, substr(COALESCE(seated_at, started_at), 1, 10) FROM seats JOIN matches ON id = match_id
) days JOIN (
    SELECT id, substr(created_at, 1, 10) AS first_day, CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who
    FROM players p WHERE erased_at IS NULL
) firsts ON id = player_id
WHERE day >= first_day;
