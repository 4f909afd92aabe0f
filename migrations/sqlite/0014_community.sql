-- Who gets in, moderation, and what the nodes of a service share about it.

-- A bot that the host made in the database, which a server for members only lets in.
ALTER TABLE players ADD COLUMN vouched BOOLEAN NOT NULL DEFAULT FALSE;

-- Whom an OpenID provider knows a member as.
CREATE TABLE identities (
    issuer     TEXT NOT NULL,
    subject    TEXT NOT NULL,
    player_id  INTEGER NOT NULL REFERENCES players,
    created_at TEXT NOT NULL,
    PRIMARY KEY (issuer, subject),
    UNIQUE (player_id, issuer)
);

CREATE TABLE account_links (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    hash       TEXT NOT NULL UNIQUE,
    player_id  INTEGER REFERENCES players, -- whose password it sets, or NULL if it makes a member
    note       TEXT NOT NULL,
    uses_left  INTEGER NOT NULL,
    expires_at TEXT NOT NULL
);

-- The invitation link by which a member came. It outlives the link.
CREATE TABLE invitees (
    player_id INTEGER PRIMARY KEY REFERENCES players,
    link_id   INTEGER NOT NULL,
    note      TEXT NOT NULL
);

-- The terms of the mutes and bans that `players` has. They are apart, since analysts can read that.
CREATE TABLE sanctions (
    player_id INTEGER NOT NULL REFERENCES players,
    kind      TEXT NOT NULL, -- mute or ban
    reason    TEXT NOT NULL,
    until     TEXT,
    PRIMARY KEY (player_id, kind)
);
CREATE INDEX sanctions_by_end ON sanctions (until) WHERE until IS NOT NULL;

CREATE TABLE reports (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    from_id   INTEGER NOT NULL REFERENCES players,
    about_id  INTEGER NOT NULL REFERENCES players,
    text      TEXT NOT NULL,
    match_id  TEXT REFERENCES matches,
    chat_id   INTEGER,
    quote     TEXT, -- the line or the letter, which may be deleted before an admin looks
    at        TEXT NOT NULL,
    closed_at TEXT,
    outcome   TEXT
);
CREATE INDEX reports_by_sender ON reports (from_id);
CREATE INDEX reports_by_subject ON reports (about_id, id);

CREATE TABLE admin_actions (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    admin_id  INTEGER REFERENCES players, -- NULL for the command line
    action    TEXT NOT NULL,
    player_id INTEGER REFERENCES players,
    subject   TEXT,
    detail    TEXT NOT NULL,
    at        TEXT NOT NULL
);
CREATE INDEX admin_actions_by_player ON admin_actions (player_id, id);

-- Such as the notice to everyone, the certificates from an authority, and the time of the last backup.
CREATE TABLE service_state (
    name       TEXT PRIMARY KEY,
    value      TEXT NOT NULL,
    expires_at TEXT
);

CREATE INDEX chat_by_player ON chat (player_id, id);
CREATE INDEX matches_over_and_private ON matches (game, status, created_at, id)
    WHERE ended_at IS NOT NULL AND private;
