-- What the matches have committed, until it is filed in `actions`.
CREATE TABLE action_batches (
    id       INTEGER PRIMARY KEY,
    held_for TEXT, -- a match whose actions are secret until it is over
    batch    TEXT NOT NULL -- JSON with a version
);

-- No foreign keys: they would double the cost of a row.
CREATE TABLE actions (
    match_id  TEXT NOT NULL,
    stream    INTEGER NOT NULL,
    number    INTEGER NOT NULL,
    player_id INTEGER NOT NULL,
    game      TEXT NOT NULL,
    seat      INTEGER NOT NULL,
    action    TEXT NOT NULL,
    at        TEXT NOT NULL,
    tick      INTEGER,
    x         REAL,
    y         REAL,
    PRIMARY KEY (match_id, stream, number)
) WITHOUT ROWID;
CREATE INDEX actions_by_player ON actions (player_id, game, at);

-- Who acted on which day, in UTC. It outlives their actions.
CREATE TABLE player_days (
    game      TEXT NOT NULL,
    day       TEXT NOT NULL,
    player_id INTEGER NOT NULL REFERENCES players,
    filed_at  TEXT NOT NULL, -- when actions of that day last reached `actions`
    PRIMARY KEY (game, day, player_id)
) WITHOUT ROWID;
CREATE INDEX player_days_by_player ON player_days (player_id, game, day);

CREATE TABLE player_labels (
    player_id INTEGER NOT NULL REFERENCES players,
    game      TEXT NOT NULL,
    label     TEXT NOT NULL,
    PRIMARY KEY (player_id, game)
);

-- A game's highest version is in force.
CREATE TABLE type_models (
    game       TEXT NOT NULL,
    version    INTEGER NOT NULL,
    shipped    TEXT, -- the SHA-256 of its file, if it came with Bastide
    note       TEXT NOT NULL,
    created_at TEXT NOT NULL,
    model      TEXT NOT NULL,
    PRIMARY KEY (game, version)
);

-- A row for each spell in which one model gave a player one type.
CREATE TABLE player_types (
    id            INTEGER PRIMARY KEY,
    player_id     INTEGER NOT NULL REFERENCES players,
    game          TEXT NOT NULL,
    type          TEXT NOT NULL,
    confidence    REAL NOT NULL,
    actions       INTEGER NOT NULL,
    model_version INTEGER NOT NULL,
    since         TEXT NOT NULL,
    until         TEXT, -- NULL while it lasts
    checked_at    TEXT NOT NULL,
    FOREIGN KEY (game, model_version) REFERENCES type_models
);
CREATE UNIQUE INDEX player_types_now ON player_types (player_id, game) WHERE until IS NULL;
CREATE INDEX player_types_by_player ON player_types (player_id, game, since);

-- Set on a chunk that can be played without those before it.
ALTER TABLE reels ADD COLUMN fresh_at TEXT;
CREATE INDEX reels_by_freshness ON reels (match_id, stream, fresh_at) WHERE fresh_at IS NOT NULL;

ALTER TABLE players ADD COLUMN erased_at TEXT;
CREATE INDEX players_by_erasure ON players (erased_at) WHERE erased_at IS NOT NULL;
