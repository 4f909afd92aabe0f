-- Logs and actions in narrower rows. `commands` and `actions` become views with the same columns, which
-- can be read and changed as tables can.

-- Views, a host's own among them, then go on naming `commands` and `actions`.
PRAGMA legacy_alter_table = ON;
ALTER TABLE commands RENAME TO commands_before_upgrade;
ALTER TABLE actions RENAME TO actions_before_upgrade;
PRAGMA legacy_alter_table = OFF;

-- No foreign key: every insert already looks its stream up, to check the epoch.
CREATE TABLE log_entries (
    stream     INTEGER NOT NULL,
    seq        INTEGER NOT NULL,
    epoch      INTEGER NOT NULL,
    at_ms      INTEGER NOT NULL, -- since 1970
    seat       INTEGER,
    proposal   INTEGER,
    timeout    BOOLEAN NOT NULL, -- the server moved for the seat
    match_id   TEXT NOT NULL,
    kind       TEXT NOT NULL,
    event      TEXT, -- JSON: the body without what `kind`, `seat` and `timeout` say
    whole_body TEXT, -- JSON: a body of any other form
    audience   TEXT, -- the seats that may know, or NULL for everyone
    reasons    TEXT,
    PRIMARY KEY (match_id, stream, seq)
);

CREATE VIEW commands AS
SELECT match_id, stream, seq, epoch, kind, seat, proposal, timeout, audience,
    COALESCE(whole_body, CASE WHEN seat IS NULL THEN '{"happened":{"' || kind || '":' || event || '}}'
        ELSE '{"moved":{"seat":' || seat || ',"timeout":' || CASE WHEN timeout THEN 'true' ELSE 'false' END
            || ',"event":{"' || kind || '":' || event || '}}}' END) AS body,
    reasons, strftime('%Y-%m-%dT%H:%M:%f+00:00', at_ms / 1000.0, 'unixepoch') AS at
FROM log_entries;

-- What all the actions of one seat share, and the type that they show.
CREATE TABLE sequences (
    id            INTEGER PRIMARY KEY,
    stream        INTEGER NOT NULL,
    seat          INTEGER NOT NULL,
    player_id     INTEGER NOT NULL,
    last_number   INTEGER NOT NULL,
    last_ms       INTEGER NOT NULL,
    match_id      TEXT NOT NULL,
    game          TEXT NOT NULL,
    is_due        BOOLEAN NOT NULL, -- it has actions that its type does not rest on
    model_version INTEGER,
    confidence    REAL,
    fit           REAL,
    actions       INTEGER, -- on which the type rests
    type          TEXT,
    doubt         TEXT,
    UNIQUE (match_id, seat, stream, player_id)
);
CREATE INDEX sequences_by_player ON sequences (player_id, game, id);
CREATE INDEX sequences_due ON sequences (game, id) WHERE is_due;

-- No foreign key: it would double the cost of a row.
CREATE TABLE sequence_actions (
    sequence_id INTEGER NOT NULL,
    number      INTEGER NOT NULL,
    at_ms       INTEGER NOT NULL,
    tick        INTEGER,
    x           REAL,
    y           REAL,
    action      TEXT NOT NULL,
    PRIMARY KEY (sequence_id, number)
) WITHOUT ROWID;

CREATE VIEW actions AS
SELECT q.match_id, q.stream, a.number, q.player_id, q.game, q.seat, a.action,
    strftime('%Y-%m-%dT%H:%M:%f+00:00', a.at_ms / 1000.0, 'unixepoch') AS at, a.tick, a.x, a.y
FROM sequences q JOIN sequence_actions a ON a.sequence_id = q.id;

-- An event stands for its body if the length shows that the body holds nothing else.
CREATE TRIGGER commands_insert INSTEAD OF INSERT ON commands
BEGIN
    INSERT INTO log_entries (match_id, stream, seq, epoch, kind, seat, proposal, timeout, audience, reasons,
        at_ms, event, whole_body)
    SELECT new.match_id, new.stream, new.seq, new.epoch, new.kind, new.seat, new.proposal, new.timeout,
        new.audience, new.reasons, CAST(round((julianday(new.at) - 2440587.5) * 86400000) AS INTEGER),
        event, CASE WHEN event IS NULL THEN new.body END
    FROM (
        SELECT CASE WHEN substr(inside, 1, 1) = '{' THEN CASE
            WHEN length(json(new.body)) - length(inside) - length(new.kind)
                = COALESCE(49 + length(new.seat) - new.timeout, 18) THEN inside END END AS event
        FROM (
            SELECT CASE WHEN json_valid(new.body) THEN json_extract(new.body,
                CASE WHEN new.seat IS NULL THEN '$.happened."' ELSE '$.moved.event."' END || new.kind || '"')
            END AS inside));
END;
CREATE TRIGGER commands_delete INSTEAD OF DELETE ON commands
BEGIN
    DELETE FROM log_entries WHERE match_id = old.match_id AND stream = old.stream AND seq = old.seq;
END;
CREATE TRIGGER commands_update INSTEAD OF UPDATE ON commands
BEGIN
    DELETE FROM log_entries WHERE match_id = old.match_id AND stream = old.stream AND seq = old.seq;
    INSERT INTO commands VALUES (new.match_id, new.stream, new.seq, new.epoch, new.kind, new.seat, new.proposal,
        new.timeout, new.audience, new.body, new.reasons, new.at);
END;

CREATE TRIGGER actions_insert INSTEAD OF INSERT ON actions
BEGIN
    INSERT INTO sequences (match_id, stream, seat, player_id, game, last_number, last_ms, is_due)
    VALUES (new.match_id, new.stream, new.seat, new.player_id, new.game, new.number,
        CAST(round((julianday(new.at) - 2440587.5) * 86400000) AS INTEGER), TRUE)
    ON CONFLICT (match_id, seat, stream, player_id) DO UPDATE SET is_due = TRUE,
        last_number = max(sequences.last_number, excluded.last_number),
        last_ms = max(sequences.last_ms, excluded.last_ms);
    INSERT INTO sequence_actions (number, action, tick, x, y, at_ms, sequence_id)
    VALUES (new.number, new.action, new.tick, new.x, new.y,
        CAST(round((julianday(new.at) - 2440587.5) * 86400000) AS INTEGER), (
        SELECT id FROM sequences WHERE match_id = new.match_id AND seat = new.seat AND stream = new.stream
        AND player_id = new.player_id))
    ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER actions_delete INSTEAD OF DELETE ON actions
BEGIN
    DELETE FROM sequence_actions WHERE number = old.number AND sequence_id = (
        SELECT id FROM sequences WHERE match_id = old.match_id AND seat = old.seat AND stream = old.stream
        AND player_id = old.player_id);
END;
CREATE TRIGGER actions_update INSTEAD OF UPDATE ON actions
BEGIN
    DELETE FROM sequence_actions WHERE number = old.number AND sequence_id = (
        SELECT id FROM sequences WHERE match_id = old.match_id AND seat = old.seat AND stream = old.stream
        AND player_id = old.player_id);
    INSERT INTO actions VALUES (new.match_id, new.stream, new.number, new.player_id, new.game, new.seat,
        new.action, new.at, new.tick, new.x, new.y);
END;

INSERT INTO commands SELECT * FROM commands_before_upgrade;

INSERT INTO sequences (match_id, stream, seat, player_id, game, last_number, last_ms, is_due)
SELECT match_id, stream, seat, player_id, min(game), max(number),
    CAST(round((julianday(max(at)) - 2440587.5) * 86400000) AS INTEGER), FALSE
FROM actions_before_upgrade GROUP BY match_id, stream, seat, player_id ORDER BY min(at);

INSERT INTO sequence_actions (sequence_id, number, at_ms, tick, x, y, action)
SELECT q.id, number, CAST(round((julianday(at) - 2440587.5) * 86400000) AS INTEGER), tick, x, y, action
FROM actions_before_upgrade JOIN sequences q USING (match_id, stream, seat, player_id) ORDER BY 1, 2;

DROP TABLE commands_before_upgrade;
DROP TABLE actions_before_upgrade;
