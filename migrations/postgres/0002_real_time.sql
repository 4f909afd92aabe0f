-- Tracks and maps, under the SHA-256 of their bytes.
CREATE TABLE sceneries (
    hash        TEXT COLLATE "C" PRIMARY KEY,
    uploader_id BIGINT REFERENCES players, -- NULL if the game made it
    created_at  TIMESTAMPTZ NOT NULL,
    bytes       BYTEA NOT NULL
);

ALTER TABLE matches ADD COLUMN scenery TEXT COLLATE "C" REFERENCES sceneries;
CREATE INDEX matches_by_scenery ON matches (scenery, created_at) WHERE scenery IS NOT NULL;

-- The movement of a real-time match, in chunks that join up in the order of the key.
CREATE TABLE reels (
    match_id TEXT COLLATE "C" NOT NULL REFERENCES matches,
    stream   BIGINT NOT NULL,
    epoch    BIGINT NOT NULL,
    chunk    BIGINT NOT NULL,
    frames   BYTEA NOT NULL, -- what a spectator saw
    steering BYTEA NOT NULL, -- what the seats did
    PRIMARY KEY (match_id, stream, epoch, chunk)
);

CREATE TABLE best_times (
    game      TEXT NOT NULL,
    scenery   TEXT COLLATE "C" NOT NULL REFERENCES sceneries,
    player_id BIGINT NOT NULL REFERENCES players,
    time_ms   BIGINT NOT NULL,
    match_id  TEXT COLLATE "C" NOT NULL REFERENCES matches,
    at        TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (game, scenery, player_id)
);
