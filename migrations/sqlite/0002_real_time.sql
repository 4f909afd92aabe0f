-- Tracks and maps, under the SHA-256 of their bytes.
CREATE TABLE sceneries (
    hash        TEXT PRIMARY KEY,
    uploader_id INTEGER REFERENCES players, -- NULL if the game made it
    created_at  TEXT NOT NULL,
    bytes       BLOB NOT NULL
);

ALTER TABLE matches ADD COLUMN scenery TEXT REFERENCES sceneries;
CREATE INDEX matches_by_scenery ON matches (scenery, created_at) WHERE scenery IS NOT NULL;

-- The movement of a real-time match, in chunks that join up in the order of the key.
CREATE TABLE reels (
    match_id TEXT NOT NULL REFERENCES matches,
    stream   INTEGER NOT NULL,
    epoch    INTEGER NOT NULL,
    chunk    INTEGER NOT NULL,
    frames   BLOB NOT NULL, -- what a spectator saw
    steering BLOB NOT NULL, -- what the seats did
    PRIMARY KEY (match_id, stream, epoch, chunk)
);

CREATE TABLE best_times (
    game      TEXT NOT NULL,
    scenery   TEXT NOT NULL REFERENCES sceneries,
    player_id INTEGER NOT NULL REFERENCES players,
    time_ms   INTEGER NOT NULL,
    match_id  TEXT NOT NULL REFERENCES matches,
    at        TEXT NOT NULL,
    PRIMARY KEY (game, scenery, player_id)
) WITHOUT ROWID;
