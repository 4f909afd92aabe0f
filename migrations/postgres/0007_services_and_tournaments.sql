-- How much each service of a match's map has been used so far.
CREATE TABLE service_usage (
    match_id TEXT COLLATE "C" NOT NULL REFERENCES matches,
    service  BIGINT NOT NULL, -- its place among the map's services
    name     TEXT,
    trade    TEXT NOT NULL,
    x        DOUBLE PRECISION NOT NULL,
    y        DOUBLE PRECISION NOT NULL,
    visits   BIGINT NOT NULL,
    appeal   DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (match_id, service)
);

CREATE TABLE tournaments (
    name       TEXT PRIMARY KEY,
    game       TEXT NOT NULL,
    options    JSONB NOT NULL,
    seed       BIGINT NOT NULL,
    created_at TIMESTAMPTZ NOT NULL
);

CREATE TABLE tournament_entrants (
    tournament  TEXT NOT NULL REFERENCES tournaments,
    entrant     BIGINT NOT NULL,
    bot         TEXT NOT NULL,
    version     TEXT NOT NULL,
    rating      DOUBLE PRECISION,
    rating_low  DOUBLE PRECISION,
    rating_high DOUBLE PRECISION,
    PRIMARY KEY (tournament, entrant)
);

-- No foreign key to `matches`: they may have been played on another server.
CREATE TABLE tournament_games (
    tournament     TEXT NOT NULL REFERENCES tournaments,
    round          BIGINT NOT NULL,
    first_entrant  BIGINT NOT NULL,
    second_entrant BIGINT NOT NULL,
    match_id       TEXT COLLATE "C" NOT NULL,
    first_points   DOUBLE PRECISION NOT NULL, -- 1 for a win, and 0.5 for a draw
    at             TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (tournament, round, first_entrant, second_entrant)
);
