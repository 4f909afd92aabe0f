-- How much each service of a match's map has been used so far.
CREATE TABLE service_usage (
    match_id TEXT NOT NULL REFERENCES matches,
    service  INTEGER NOT NULL, -- its place among the map's services
    name     TEXT,
    trade    TEXT NOT NULL,
    x        REAL NOT NULL,
    y        REAL NOT NULL,
    visits   INTEGER NOT NULL,
    appeal   REAL NOT NULL,
    PRIMARY KEY (match_id, service)
);

CREATE TABLE tournaments (
    name       TEXT PRIMARY KEY,
    game       TEXT NOT NULL,
    options    TEXT NOT NULL,
    seed       INTEGER NOT NULL,
    created_at TEXT NOT NULL
);

CREATE TABLE tournament_entrants (
    tournament  TEXT NOT NULL REFERENCES tournaments,
    entrant     INTEGER NOT NULL,
    bot         TEXT NOT NULL,
    version     TEXT NOT NULL,
    rating      REAL,
    rating_low  REAL,
    rating_high REAL,
    PRIMARY KEY (tournament, entrant)
);

-- No foreign key to `matches`: they may have been played on another server.
CREATE TABLE tournament_games (
    tournament     TEXT NOT NULL REFERENCES tournaments,
    round          INTEGER NOT NULL,
    first_entrant  INTEGER NOT NULL,
    second_entrant INTEGER NOT NULL,
    match_id       TEXT NOT NULL,
    first_points   REAL NOT NULL, -- 1 for a win, and 0.5 for a draw
    at             TEXT NOT NULL,
    PRIMARY KEY (tournament, round, first_entrant, second_entrant)
);
