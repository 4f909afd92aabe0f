-- Invitations that keep their answers, the seats' clocks, shared cities, and friends.

-- A letter with a match is an invitation. It is offered until it has an answer.
ALTER TABLE letters ADD COLUMN kind TEXT; -- challenge or rematch, or NULL for a plain invitation
ALTER TABLE letters ADD COLUMN answer TEXT; -- accepted, declined, cancelled or expired
ALTER TABLE letters ADD COLUMN expires_at TEXT;
ALTER TABLE letters ADD COLUMN settled_at TEXT;
DROP INDEX letters_by_recipient;
CREATE INDEX letters_by_recipient ON letters (to_id, settled_at, id);
CREATE INDEX letters_by_sender ON letters (from_id, settled_at, id);

UPDATE letters SET kind = 'rematch'
WHERE EXISTS (SELECT 1 FROM matches m WHERE m.id = match_id AND m.rematch_of IS NOT NULL);
UPDATE letters SET answer = 'accepted', settled_at = at
WHERE EXISTS (SELECT 1 FROM seats s WHERE s.match_id = letters.match_id AND s.player_id = to_id
    AND s.seat = COALESCE(letters.seat, s.seat));
UPDATE letters SET answer = 'expired', settled_at = at
WHERE answer IS NULL AND (
    EXISTS (SELECT 1 FROM seats s WHERE s.match_id = letters.match_id AND s.seat = letters.seat)
    OR EXISTS (SELECT 1 FROM matches m WHERE m.id = match_id
        AND m.status <> 'waiting' AND NOT (m.status = 'running' AND m.open_seats)));

-- Kept for matches with a person or a game clock.
ALTER TABLE seats ADD COLUMN awaited BOOLEAN NOT NULL DEFAULT FALSE; -- its player has yet to see the start
ALTER TABLE seats ADD COLUMN due_at TEXT; -- when its running turn ends
ALTER TABLE seats ADD COLUMN time_left_ms INTEGER; -- on its game clock, before that turn
ALTER TABLE seats ADD COLUMN missed_turns INTEGER NOT NULL DEFAULT 0; -- in a row

-- All who ask to enter the same kind of open match get the one that has its key.
ALTER TABLE matches ADD COLUMN entry_key TEXT;
CREATE UNIQUE INDEX matches_by_entry_key ON matches (entry_key)
    WHERE entry_key IS NOT NULL AND ended_at IS NULL;

-- The seats that heard a line which was said nearby, as in ' 3 7 '.
ALTER TABLE chat ADD COLUMN hearers TEXT;

-- Two players are friends when each has a row that says so of the other.
CREATE TABLE relations (
    player_id INTEGER NOT NULL REFERENCES players,
    other_id  INTEGER NOT NULL REFERENCES players,
    blocked   BOOLEAN NOT NULL,
    at        TEXT NOT NULL,
    PRIMARY KEY (player_id, other_id)
);
CREATE INDEX relations_by_other ON relations (other_id, at);
