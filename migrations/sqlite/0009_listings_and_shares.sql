-- What keeps each listing to a range of one index, and what charges costs to those who cause them.

-- A keyed hash of the creator's address, until the match is over.
ALTER TABLE match_secrets ADD COLUMN address INTEGER;

-- A new scenery, for its first day.
CREATE TABLE uploads (
    hash      TEXT PRIMARY KEY REFERENCES sceneries,
    player_id INTEGER REFERENCES players,
    address   INTEGER NOT NULL, -- a keyed hash
    size      INTEGER NOT NULL,
    at        TEXT NOT NULL
);
CREATE INDEX sceneries_by_uploader ON sceneries (uploader_id) WHERE uploader_id IS NOT NULL;

DROP INDEX matches_by_age;
DROP INDEX matches_in_play;
CREATE INDEX matches_in_play ON matches (created_at, id) WHERE ended_at IS NULL;
CREATE INDEX matches_listed ON matches (game, status, created_at, id)
    WHERE ended_at IS NOT NULL AND NOT private;
CREATE INDEX matches_public_by_scenery ON matches (scenery, game, created_at)
    WHERE scenery IS NOT NULL AND NOT private;
CREATE INDEX matches_played_on_scenery ON matches (game, created_at)
    WHERE scenery IS NOT NULL AND NOT private AND started_at IS NOT NULL;

-- The matches that are over, by whom they are listed for.
CREATE TABLE player_matches (
    player_id  INTEGER NOT NULL,
    role       TEXT NOT NULL, -- played, played_privately, or made_privately without playing
    game       TEXT NOT NULL,
    status     TEXT NOT NULL,
    created_at TEXT NOT NULL,
    match_id   TEXT NOT NULL,
    PRIMARY KEY (player_id, role, game, status, created_at, match_id)
) WITHOUT ROWID;

INSERT INTO player_matches
SELECT DISTINCT player_id, CASE WHEN private THEN 'played_privately' ELSE 'played' END, game, status,
    created_at, id
FROM matches JOIN seats ON match_id = id WHERE ended_at IS NOT NULL;
INSERT INTO player_matches
SELECT creator_id, 'made_privately', game, status, created_at, id
FROM matches WHERE ended_at IS NOT NULL AND private
AND NOT EXISTS (SELECT 1 FROM seats WHERE match_id = id AND player_id + 0 = creator_id);

CREATE TRIGGER match_ends AFTER UPDATE OF ended_at ON matches
FOR EACH ROW WHEN old.ended_at IS NULL AND new.ended_at IS NOT NULL
BEGIN
    INSERT INTO player_matches
    SELECT DISTINCT player_id, CASE WHEN new.private THEN 'played_privately' ELSE 'played' END,
        new.game, new.status, new.created_at, new.id
    FROM seats WHERE match_id = new.id;
    INSERT INTO player_matches
    SELECT new.creator_id, 'made_privately', new.game, new.status, new.created_at, new.id
    WHERE new.private
    AND NOT EXISTS (SELECT 1 FROM seats WHERE match_id = new.id AND player_id + 0 = new.creator_id);
    UPDATE match_secrets SET address = NULL WHERE match_id = new.id;
END;

-- How many players have a best time on each scenery.
CREATE TABLE boards (
    game    TEXT NOT NULL,
    scenery TEXT NOT NULL,
    players INTEGER NOT NULL,
    latest  TEXT NOT NULL, -- when the last of them set their first
    PRIMARY KEY (game, scenery)
);
CREATE INDEX boards_by_use ON boards (game, players, latest);
CREATE INDEX best_times_in_order ON best_times (scenery, game, time_ms, at);
INSERT INTO boards SELECT game, scenery, count(*), max(at) FROM best_times GROUP BY game, scenery;

CREATE TRIGGER first_time_is_set AFTER INSERT ON best_times
FOR EACH ROW
BEGIN
    INSERT INTO boards VALUES (new.game, new.scenery, 1, new.at)
    ON CONFLICT (game, scenery) DO UPDATE SET players = boards.players + 1, latest = new.at;
END;

DROP INDEX ratings_by_game;
CREATE INDEX ratings_in_order ON ratings (game, (matches < 10), rating DESC, player_id);

DROP INDEX players_by_name;
CREATE INDEX players_by_name ON players (name, id);

CREATE INDEX player_types_by_check ON player_types (game, checked_at DESC, player_id) WHERE until IS NULL;
