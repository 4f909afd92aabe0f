-- The views that docs/analytics.md describes. Where one groups or has a window, a player's id and
-- name are among its keys, so that a condition on either reads that player's rows alone.

CREATE VIEW current_types AS
SELECT t.player_id, p.name AS player, t.game, t.type, t.confidence, t.actions, t.model_version,
    t.since, t.checked_at
FROM player_types t JOIN players p ON p.id = t.player_id
WHERE t.until IS NULL;

CREATE VIEW type_history AS
SELECT t.player_id, p.name AS player, t.game, t.type, t.confidence, t.actions, t.model_version,
    t.since, t.until
FROM player_types t JOIN players p ON p.id = t.player_id;

-- As a subquery this looks so dear to the planner that it compiles the whole query, which takes
-- many times longer than running it.
CREATE FUNCTION count_actions(who BIGINT, what TEXT) RETURNS BIGINT STABLE PARALLEL SAFE
RETURN (SELECT count(*) FROM actions WHERE player_id = who AND game = what);

CREATE VIEW player_summary AS
SELECT g.player_id, g.player, g.kind, g.game, g.matches, g.wins, g.mean_score, r.rating,
    t.type, t.confidence, l.label,
    count_actions(g.player_id, g.game) AS actions,
    g.first_match_at, g.last_match_at
FROM (
    SELECT s.player_id, p.name AS player, p.kind, m.game, count(*) AS matches,
        count(*) FILTER (WHERE s.rank = 1) AS wins,
        CAST(avg(s.score) AS DOUBLE PRECISION) AS mean_score,
        min(m.started_at) AS first_match_at, max(m.started_at) AS last_match_at
    FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
    WHERE m.started_at IS NOT NULL
    GROUP BY s.player_id, p.name, p.kind, m.game
) g
LEFT JOIN ratings r ON r.player_id = g.player_id AND r.game = g.game
LEFT JOIN player_types t ON t.player_id = g.player_id AND t.game = g.game AND t.until IS NULL
LEFT JOIN player_labels l ON l.player_id = g.player_id AND l.game = g.game;

CREATE VIEW match_results AS
SELECT s.match_id, m.game, m.started_at, m.ended_at, m.unrated, s.seat, s.player_id,
    p.name AS player, s.bot_name, s.score, s.rank, CASE WHEN s.rank = 1 THEN 1 ELSE 0 END AS won,
    s.retired
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
WHERE m.status = 'finished';

CREATE VIEW action_sequences AS
SELECT a.player_id, p.name AS player, a.game, l.label, a.match_id, a.seat, min(a.at) AS began_at,
    max(a.at) AS ended_at, count(*) AS length,
    string_agg(a.action, ' ' ORDER BY a.stream, a.number) AS actions
FROM actions a JOIN players p ON p.id = a.player_id
LEFT JOIN player_labels l ON l.player_id = a.player_id AND l.game = a.game
GROUP BY a.player_id, p.name, a.game, l.label, a.match_id, a.seat;

CREATE VIEW action_transitions AS
SELECT player_id, player, game, action, next_action, count(*) AS times,
    CAST(count(*) AS DOUBLE PRECISION) / CAST(
        sum(count(*)) OVER (PARTITION BY player_id, player, game, action) AS DOUBLE PRECISION
    ) AS share
FROM (
    SELECT a.player_id, p.name AS player, a.game, a.action, lead(a.action) OVER (
        PARTITION BY a.player_id, p.name, a.game, a.match_id, a.seat ORDER BY a.stream, a.number
    ) AS next_action
    FROM actions a JOIN players p ON p.id = a.player_id
) pairs
WHERE next_action IS NOT NULL
GROUP BY player_id, player, game, action, next_action;

CREATE VIEW head_to_head AS
SELECT a.player_id, p.name AS player, b.player_id AS opponent_id, o.name AS opponent, m.game,
    count(*) AS matches,
    count(*) FILTER (WHERE a.rank < b.rank) AS wins,
    count(*) FILTER (WHERE a.rank = b.rank) AS draws,
    count(*) FILTER (WHERE a.rank > b.rank) AS losses
FROM seats a
JOIN matches m ON m.id = a.match_id AND m.status = 'finished' AND NOT m.open_seats
JOIN seats b ON b.match_id = a.match_id AND b.player_id <> a.player_id
JOIN players p ON p.id = a.player_id JOIN players o ON o.id = b.player_id
GROUP BY a.player_id, p.name, b.player_id, o.name, m.game;

CREATE VIEW rating_history AS
SELECT s.player_id, p.name AS player, m.game, s.match_id, m.ended_at AS at, s.rank,
    s.rating_before, s.rating_after, s.uncertainty_after
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
WHERE s.rating_after IS NOT NULL;

CREATE VIEW daily_activity AS
SELECT day, game, who, count(*) AS players, count(*) FILTER (WHERE day = first_day) AS new_players
FROM (
    SELECT d.day, d.game, min(d.day) OVER (PARTITION BY d.game, d.player_id) AS first_day,
        CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who
    FROM player_days d JOIN players p ON p.id = d.player_id
) visits
GROUP BY day, game, who;

CREATE VIEW retention AS
SELECT game, who, first_day, day - first_day AS days_later, count(*) AS players,
    CAST(count(*) AS DOUBLE PRECISION) / max(count(*)) OVER (PARTITION BY game, who, first_day) AS share
FROM (
    SELECT d.day, d.game, min(d.day) OVER (PARTITION BY d.game, d.player_id) AS first_day,
        CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who
    FROM player_days d JOIN players p ON p.id = d.player_id
) visits
GROUP BY game, who, first_day, day;

-- The barrier keeps a reader's own functions from seeing the rows that it leaves out.
CREATE VIEW match_logs WITH (security_barrier) AS
SELECT c.match_id, m.game, c.stream, c.seq, c.kind, c.seat, c.timeout, c.body, c.reasons, c.at
FROM commands c JOIN matches m ON m.id = c.match_id
WHERE m.ended_at IS NOT NULL;
