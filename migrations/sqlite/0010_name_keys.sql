-- What members' names look like, so that no new name can be mistaken for one of them. The server
-- works the keys out, also for the members that it finds without any.
CREATE TABLE name_keys (
    name_key  TEXT PRIMARY KEY,
    player_id INTEGER NOT NULL REFERENCES players
);
CREATE INDEX name_keys_by_player ON name_keys (player_id);
