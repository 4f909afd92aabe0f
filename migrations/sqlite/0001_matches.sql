-- The tables of the Postgres migration. Times are RFC 3339 text, and JSON is text. Names refuse
-- NUL as Postgres does, so that either database can hold the other's rows.

CREATE TABLE players (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL CHECK (instr(name, char(0)) = 0),
    kind       TEXT NOT NULL, -- guest, member, bot or house_bot
    login      TEXT UNIQUE, -- a member's name in lower case
    owner_id   INTEGER REFERENCES players,
    admin      BOOLEAN NOT NULL DEFAULT FALSE,
    muted      BOOLEAN NOT NULL DEFAULT FALSE,
    banned_at  TEXT,
    created_at TEXT NOT NULL
);
CREATE INDEX players_by_name ON players (name);
CREATE UNIQUE INDEX players_by_owner ON players (owner_id, name) WHERE owner_id IS NOT NULL;
CREATE INDEX players_by_ban ON players (banned_at) WHERE banned_at IS NOT NULL;

CREATE TABLE passwords (
    player_id INTEGER PRIMARY KEY REFERENCES players,
    hash      TEXT NOT NULL
);

CREATE TABLE tokens (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    player_id  INTEGER NOT NULL REFERENCES players,
    hash       TEXT NOT NULL UNIQUE,
    created_at TEXT NOT NULL,
    revoked_at TEXT
);
CREATE INDEX tokens_by_player ON tokens (player_id);
CREATE INDEX tokens_by_revocation ON tokens (revoked_at) WHERE revoked_at IS NOT NULL;

CREATE TABLE matches (
    id            TEXT PRIMARY KEY,
    game          TEXT NOT NULL,
    game_version  INTEGER NOT NULL, -- of the events in its commands
    status        TEXT NOT NULL, -- waiting, running, finished or aborted
    options       TEXT NOT NULL,
    size          INTEGER NOT NULL,
    open_seats    BOOLEAN NOT NULL,
    creator_id    INTEGER NOT NULL REFERENCES players,
    turn_ms       INTEGER NOT NULL,
    forfeit_after INTEGER NOT NULL,
    private       BOOLEAN NOT NULL,
    fast          BOOLEAN NOT NULL,
    unrated       TEXT, -- seeded, fast or shared_seats
    seed_hash     TEXT,
    seed          TEXT, -- once it is over
    abort_reason  TEXT,
    rematch_of    TEXT UNIQUE REFERENCES matches,
    created_at    TEXT NOT NULL,
    started_at    TEXT,
    ended_at      TEXT
);
CREATE INDEX matches_by_age ON matches (created_at, id);
CREATE INDEX matches_in_play ON matches (creator_id) WHERE ended_at IS NULL;

-- Apart from `matches`, so that an analyst's role can be denied this table alone.
CREATE TABLE match_secrets (
    match_id TEXT PRIMARY KEY REFERENCES matches,
    seed     TEXT NOT NULL,
    code     TEXT
);

CREATE TABLE seats (
    match_id           TEXT NOT NULL REFERENCES matches,
    seat               INTEGER NOT NULL,
    player_id          INTEGER NOT NULL REFERENCES players,
    bot_name           TEXT CHECK (instr(bot_name, char(0)) = 0),
    bot_version        TEXT CHECK (instr(bot_version, char(0)) = 0),
    retired            TEXT, -- resigned or forfeited
    score              INTEGER,
    rank               INTEGER,
    rating_before      REAL NOT NULL,
    uncertainty_before REAL NOT NULL,
    rating_after       REAL,
    uncertainty_after  REAL,
    PRIMARY KEY (match_id, seat)
) WITHOUT ROWID;
CREATE INDEX seats_by_player ON seats (player_id);

CREATE TABLE streams (
    match_id TEXT NOT NULL REFERENCES matches,
    stream   INTEGER NOT NULL,
    epoch    INTEGER NOT NULL, -- of its owner
    PRIMARY KEY (match_id, stream)
) WITHOUT ROWID;

-- No foreign key: every insert already looks its stream up, to check the epoch.
CREATE TABLE commands (
    match_id TEXT NOT NULL,
    stream   INTEGER NOT NULL,
    seq      INTEGER NOT NULL,
    epoch    INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    seat     INTEGER,
    proposal INTEGER,
    timeout  BOOLEAN NOT NULL, -- the server moved for the seat
    audience TEXT, -- the seats that may know, or NULL for everyone
    body     TEXT NOT NULL,
    reasons  TEXT,
    at       TEXT NOT NULL,
    PRIMARY KEY (match_id, stream, seq)
);

CREATE TABLE snapshots (
    match_id TEXT NOT NULL REFERENCES matches,
    stream   INTEGER NOT NULL,
    seq      INTEGER NOT NULL,
    post     TEXT NOT NULL, -- JSON that holds the versions of both parts
    game     BLOB NOT NULL,
    PRIMARY KEY (match_id, stream)
);

CREATE TABLE ratings (
    player_id   INTEGER NOT NULL REFERENCES players,
    game        TEXT NOT NULL,
    rating      REAL NOT NULL,
    uncertainty REAL NOT NULL,
    matches     INTEGER NOT NULL,
    wins        INTEGER NOT NULL,
    PRIMARY KEY (player_id, game)
) WITHOUT ROWID;
CREATE INDEX ratings_by_game ON ratings (game, rating);

CREATE TABLE chat (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    match_id  TEXT NOT NULL REFERENCES matches,
    player_id INTEGER NOT NULL REFERENCES players,
    text      TEXT NOT NULL,
    at        TEXT NOT NULL
);
CREATE INDEX chat_by_match ON chat (match_id, id);

-- Either text, or an invitation to a match.
CREATE TABLE letters (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    to_id    INTEGER NOT NULL REFERENCES players,
    from_id  INTEGER NOT NULL REFERENCES players,
    text     TEXT,
    match_id TEXT REFERENCES matches,
    seat     INTEGER,
    at       TEXT NOT NULL
);
CREATE INDEX letters_by_recipient ON letters (to_id, id);
CREATE INDEX letters_by_match ON letters (match_id) WHERE match_id IS NOT NULL;
