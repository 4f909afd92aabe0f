-- Finds the matches that a player is in without reading those that the player has finished.
CREATE INDEX seats_in_play ON seats (player_id) WHERE rank IS NULL AND retired IS NULL;
