-- The tracks and maps that an account keeps under a name. They do not expire.
CREATE TABLE saved_sceneries (
    player_id  INTEGER NOT NULL REFERENCES players,
    game       TEXT NOT NULL,
    scenery    TEXT NOT NULL REFERENCES sceneries,
    name       TEXT NOT NULL,
    shared     BOOLEAN NOT NULL, -- listed for everyone, while its owner is an admin
    created_at TEXT NOT NULL,
    PRIMARY KEY (player_id, game, scenery)
);
CREATE INDEX saved_sceneries_by_scenery ON saved_sceneries (scenery);
CREATE INDEX saved_sceneries_shared ON saved_sceneries (game, name) WHERE shared;
