-- The views that docs/views.md describes. Where one groups or has a window, a player's id and name are among
-- its keys, so that a condition on either reads that player's rows alone. SQLite keeps the comments
-- within a view's definition, and `.schema NAME` shows them.

CREATE VIEW visits AS
-- How long is a visit, and does lag drive people away? A row for each visit: a player's connections that overlap
-- or follow each other closely.
SELECT
    v.player_id, -- NULL for a page that never signed in
    p.name AS player,
    v.who, -- people, bots or anonymous
    v.number, -- 1 for the player's first visit
    v.day, -- on which it began, in UTC
    strftime('%Y-%m-%dT%H:%M:%f+00:00', v.began_ms / 1000.0, 'unixepoch') AS began_at,
    -- moves on each minute while it lasts
    strftime('%Y-%m-%dT%H:%M:%f+00:00', v.ended_ms / 1000.0, 'unixepoch') AS ended_at,
    CAST(v.ended_ms - v.began_ms AS DOUBLE PRECISION) / 1000 AS length_s,
    v.transport, -- of its first connection: quic, webtransport or websocket
    v.connections, -- tabs, reloads and reconnections
    CAST(v.round_trips_us AS DOUBLE PRECISION) / NULLIF(v.round_trips, 0) / 1000 AS round_trip_ms, -- the mean
    -- the share of the server's packets that were lost; NULL over WebSocket
    CAST(v.lost_packets AS DOUBLE PRECISION) / NULLIF(v.packets, 0) AS loss,
    -- until the next visit, or NULL if there has been none
    CAST(v.next_ms - v.ended_ms AS DOUBLE PRECISION) / 1000 AS away_s
FROM player_visits v LEFT JOIN players p ON p.id = v.player_id;

CREATE VIEW queue_waits AS
-- How long is the queue, and who gives up? A row for each wait for an opponent that has ended.
SELECT
    w.player_id,
    p.name AS player,
    w.who,
    w.game,
    w.day,
    strftime('%Y-%m-%dT%H:%M:%f+00:00', w.began_ms / 1000.0, 'unixepoch') AS began_at,
    CAST(w.ended_ms - w.began_ms AS DOUBLE PRECISION) / 1000 AS wait_s,
    w.outcome, -- matched, other_match, cancelled, disconnected or server_stopped
    CASE WHEN w.bot_offered THEN 1 ELSE 0 END AS bot_offered, -- 1 if a bot was offered in place of a person
    w.match_id -- if matched
FROM player_waits w LEFT JOIN players p ON p.id = w.player_id;

CREATE VIEW challenges AS
-- Are challenges taken up? A row for each challenge, offer of a rematch and invitation.
SELECT
    l.from_id AS player_id, -- who asked
    p.name AS player,
    CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who,
    l.to_id AS opponent_id, -- who was asked
    o.name AS opponent,
    CASE WHEN o.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS opponent_who,
    COALESCE(l.kind, 'invitation') AS kind, -- challenge, rematch or invitation
    m.game,
    l.match_id,
    substr(l.at, 1, 10) AS day,
    l.at AS sent_at,
    -- offered, accepted, declined, cancelled or expired
    COALESCE(l.answer, CASE WHEN l.expires_at <= strftime('%Y-%m-%dT%H:%M:%f+00:00', 'now')
        THEN 'expired' ELSE 'offered' END) AS fate,
    -- until it was accepted or declined
    CASE WHEN l.answer IN ('accepted', 'declined') AND l.expires_at IS NOT NULL
        THEN round((julianday(l.settled_at) - julianday(l.at)) * 86400, 3) END AS answer_s
FROM letters l JOIN matches m ON m.id = l.match_id
JOIN players p ON p.id = l.from_id JOIN players o ON o.id = l.to_id;

CREATE VIEW seat_history AS
-- What became of everyone who sat down, also in matches that never began or never ended? A row for each seat.
SELECT
    s.match_id,
    m.game,
    json_extract(m.options, '$.scenario') AS scenario,
    -- the name of the map or track
    COALESCE(json_extract(m.options, '$.track'), json_extract(m.options, '$.map')) AS map,
    m.scenery, -- its hash, which tells two of one name apart
    s.seat, -- from 0
    s.role, -- such as Blue; NULL where seats differ only in their order
    s.side, -- equal for allies
    s.player_id,
    p.name AS player,
    CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who,
    s.bot_name,
    m.created_at, -- of the match
    s.seated_at,
    m.started_at, -- of the match
    s.first_move_at, -- NULL for one who never moved or steered
    COALESCE(s.retired_at, m.ended_at) AS left_at, -- when they resigned or forfeited, or else when the match ended
    -- set if they moved, and then still had the seat at the end, resigned, or left an open city
    CASE WHEN s.first_move_at IS NULL THEN NULL
        WHEN m.open_seats OR (m.status = 'finished' AND COALESCE(s.retired, '') <> 'forfeited')
        THEN COALESCE(s.retired_at, m.ended_at) END AS finished_at,
    m.status, -- waiting, running, finished or aborted
    s.outcome, -- won, drawn, lost or unopposed
    s.score,
    s.rank,
    s.retired, -- resigned or forfeited
    -- why the match ended: played_out, resigned, forfeited, unfilled, no_show, declined, called_off, abandoned, admin
    -- or failed
    CASE WHEN m.status <> 'finished' THEN m.abort_cause
        WHEN m.open_seats OR (SELECT count(*) FROM seats o WHERE o.match_id = m.id AND o.retired IS NULL) > 1
        THEN 'played_out'
        ELSE COALESCE((SELECT o.retired FROM seats o WHERE o.match_id = m.id AND o.retired IS NOT NULL
            ORDER BY o.retired_at DESC NULLS LAST LIMIT 1), 'played_out') END AS end_reason,
    m.ended_at,
    m.unrated
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id;

DROP VIEW match_results;
CREATE VIEW match_results AS
-- Who won? A row for each seat of a finished match.
SELECT
    match_id,
    game,
    started_at,
    ended_at,
    unrated,
    seat,
    player_id,
    player,
    bot_name,
    score,
    rank,
    CASE WHEN outcome = 'won' THEN 1 ELSE 0 END AS won,
    retired,
    CASE WHEN outcome = 'drawn' THEN 1 ELSE 0 END AS drawn,
    side,
    role,
    outcome,
    end_reason
FROM seat_history WHERE status = 'finished';

CREATE VIEW newcomers AS
-- How far did each newcomer get? A row for each account, with the time at which it first took each step.
SELECT
    p.id AS player_id,
    p.name AS player,
    CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who,
    substr(p.created_at, 1, 10) AS day,
    p.created_at, -- a browser gets a guest account as soon as it opens the page
    k.asked_at, -- entered the queue, or sat down
    k.started_at, -- was in a match that began
    k.moved_at,
    k.finished_at, -- as in seat_history
    k.finished_again_at, -- finished a second match
    -- signed_up, asked, started, moved, finished_one or finished_two
    CASE WHEN k.finished_again_at IS NOT NULL THEN 'finished_two'
        WHEN k.finished_at IS NOT NULL THEN 'finished_one' WHEN k.moved_at IS NOT NULL THEN 'moved'
        WHEN k.started_at IS NOT NULL THEN 'started' WHEN k.asked_at IS NOT NULL THEN 'asked'
        ELSE 'signed_up' END AS last_step
FROM players p LEFT JOIN milestones k ON k.player_id = p.id
WHERE p.erased_at IS NULL AND (k.player_id IS NULL OR k.asked_at IS NOT NULL);

CREATE VIEW funnel AS
-- Where do newcomers give up? For the accounts made on each day, how many have taken each step since.
SELECT
    day,
    who,
    -- pages that were left without an account, as where guests are off
    CAST(sum(anonymous) AS BIGINT) AS anonymous_visits,
    CAST(sum(signed_up) AS BIGINT) AS signed_up,
    CAST(sum(asked) AS BIGINT) AS asked,
    CAST(sum(started) AS BIGINT) AS started,
    CAST(sum(moved) AS BIGINT) AS moved,
    CAST(sum(finished_one) AS BIGINT) AS finished_one,
    CAST(sum(finished_two) AS BIGINT) AS finished_two
FROM (
    SELECT day, who, 0 AS anonymous, count(*) AS signed_up, count(asked_at) AS asked, count(started_at) AS started,
        count(moved_at) AS moved, count(finished_at) AS finished_one, count(finished_again_at) AS finished_two
    FROM newcomers GROUP BY day, who
    UNION ALL
    SELECT day, 'people', count(*), 0, 0, 0, 0, 0, 0 FROM player_visits WHERE who = 'anonymous' GROUP BY day
) parts
GROUP BY day, who;

CREATE VIEW cohorts AS
-- Who comes back? For the accounts made on one day, a row for each day since, also if nobody came.
WITH RECURSIVE c AS (
    SELECT who, first_day, count(*) FILTER (WHERE days_later = 0) AS cohort_size, max(days_later) AS latest,
        CAST(julianday(date('now')) - julianday(first_day) AS INTEGER) AS age
    FROM visit_days GROUP BY who, first_day),
    up (days_later) AS (SELECT 0 UNION ALL SELECT days_later + 1 FROM up
        WHERE days_later < (SELECT max(max(age, latest)) FROM c))
SELECT
    c.who,
    c.first_day,
    up.days_later,
    c.cohort_size,
    -- who visited on that day, whether they played or not
    (SELECT count(*) FROM visit_days d
        WHERE d.who = c.who AND d.first_day = c.first_day AND d.days_later = up.days_later) AS players,
    CAST((SELECT count(*) FROM visit_days d
        WHERE d.who = c.who AND d.first_day = c.first_day AND d.days_later = up.days_later) AS DOUBLE PRECISION)
        / c.cohort_size AS share
FROM c CROSS JOIN up ON up.days_later <= max(c.age, c.latest);

DROP VIEW retention;
CREATE VIEW retention AS
-- Who goes on playing a game? For those who first acted in it on one day, a row for each day since, also if nobody
-- did.
WITH RECURSIVE n AS (
    SELECT game, who, first_day, CAST(julianday(day) - julianday(first_day) AS INTEGER) AS later, count(*) AS players
    FROM (
        SELECT d.day, d.game, min(d.day) OVER (PARTITION BY d.game, d.player_id) AS first_day,
            CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who
        FROM player_days d JOIN players p ON p.id = d.player_id
    ) days GROUP BY game, who, first_day, day),
    c AS (SELECT game, who, first_day, max(players) AS cohort_size, max(later) AS latest,
        CAST(julianday(date('now')) - julianday(first_day) AS INTEGER) AS age
        FROM n GROUP BY game, who, first_day),
    up (days_later) AS (SELECT 0 UNION ALL SELECT days_later + 1 FROM up
        WHERE days_later < (SELECT max(max(age, latest)) FROM c))
SELECT
    c.game,
    c.who,
    c.first_day,
    days_later,
    COALESCE(n.players, 0) AS players, -- who acted on that day
    CAST(COALESCE(n.players, 0) AS DOUBLE PRECISION) / c.cohort_size AS share,
    c.cohort_size
FROM c CROSS JOIN up ON up.days_later <= max(c.age, c.latest)
LEFT JOIN n ON n.game = c.game AND n.who = c.who AND n.first_day = c.first_day AND n.later = days_later;

CREATE VIEW balance AS
-- Is a seat, a role or a map favoured? Tallies by day, of the finished matches with fixed seats in which there was
-- an opponent and everyone took part.
SELECT
    day,
    game,
    who, -- people, bots, or mixed where both sat in one match
    NULLIF(scenario, '') AS scenario,
    (SELECT COALESCE(json_extract(m.options, '$.track'), json_extract(m.options, '$.map')) FROM matches m
        WHERE m.scenery = t.scenery ORDER BY m.created_at LIMIT 1) AS map,
    NULLIF(scenery, '') AS scenery,
    size AS seats, -- in the match
    seat,
    NULLIF(role, '') AS role,
    NULLIF(side, -1) AS side,
    CAST(sum(played) AS BIGINT) AS played,
    CAST(sum(wins) AS BIGINT) AS wins,
    CAST(sum(draws) AS BIGINT) AS draws,
    CAST(sum(resigned) AS BIGINT) AS resigned,
    CAST(sum(forfeited) AS BIGINT) AS forfeited,
    -- of the wins, if nobody is favoured and nobody draws
    CAST(CASE WHEN side < 0 THEN 1.0 / size ELSE 0.5 END AS DOUBLE PRECISION) AS fair_share,
    CAST(sum(scores) AS BIGINT) AS scores, -- how many had a score
    sum(score_sum) AS score_sum
FROM seat_tallies t GROUP BY game, who, day, scenario, scenery, size, seat, role, side;

CREATE VIEW balance_by_seat AS
-- Is the first seat favoured? A row for each seat of each size of match.
SELECT
    game,
    who,
    scenario,
    seats,
    seat,
    CAST(sum(played) AS BIGINT) AS played,
    CAST(sum(wins) AS BIGINT) AS wins,
    CAST(sum(draws) AS BIGINT) AS draws,
    CAST(sum(wins) AS DOUBLE PRECISION) / CAST(sum(played) AS DOUBLE PRECISION) AS win_share,
    max(fair_share) AS fair_share,
    sum(score_sum) / CAST(NULLIF(sum(scores), 0) AS DOUBLE PRECISION) AS mean_score
FROM balance GROUP BY game, who, scenario, seats, seat;

CREATE VIEW balance_by_role AS
-- Is Blue favoured? A row for each role of each scenario.
SELECT
    game,
    who,
    scenario,
    seats,
    role,
    CAST(sum(played) AS BIGINT) AS played,
    CAST(sum(wins) AS BIGINT) AS wins,
    CAST(sum(draws) AS BIGINT) AS draws,
    CAST(sum(wins) AS DOUBLE PRECISION) / CAST(sum(played) AS DOUBLE PRECISION) AS win_share,
    max(fair_share) AS fair_share,
    sum(score_sum) / CAST(NULLIF(sum(scores), 0) AS DOUBLE PRECISION) AS mean_score
FROM balance WHERE role IS NOT NULL GROUP BY game, who, scenario, seats, role;

CREATE VIEW balance_by_map AS
-- Does a map or track favour someone? A row for each seat on each.
SELECT
    game,
    who,
    scenario,
    map,
    scenery,
    seats,
    seat,
    role,
    CAST(sum(played) AS BIGINT) AS played,
    CAST(sum(wins) AS BIGINT) AS wins,
    CAST(sum(draws) AS BIGINT) AS draws,
    CAST(sum(wins) AS DOUBLE PRECISION) / CAST(sum(played) AS DOUBLE PRECISION) AS win_share,
    max(fair_share) AS fair_share,
    sum(score_sum) / CAST(NULLIF(sum(scores), 0) AS DOUBLE PRECISION) AS mean_score
FROM balance WHERE scenery IS NOT NULL GROUP BY game, who, scenario, map, scenery, seats, seat, role;

CREATE VIEW carcassonne_moves AS
-- How long do players think, and what does a move earn? A row for each tile placed in a match that is over.
SELECT
    s.match_id,
    m.game,
    e.seq, -- its place in the log
    s.seat,
    s.player_id,
    p.name AS player,
    -- 1 for the seat's first
    row_number() OVER (PARTITION BY s.player_id, p.name, s.match_id, s.seat ORDER BY e.seq) AS move,
    strftime('%Y-%m-%dT%H:%M:%f+00:00', e.at_ms / 1000.0, 'unixepoch') AS at,
    -- from the draw to the move, with the round trip and any pause
    CAST(e.at_ms - (SELECT d.at_ms FROM log_entries d WHERE d.match_id = e.match_id AND d.stream = 0
        AND d.seq < e.seq AND d.kind = 'drawn' ORDER BY d.seq DESC LIMIT 1) AS DOUBLE PRECISION) / 1000 AS thinking_s,
    CASE WHEN e.timeout THEN 1 ELSE 0 END AS timeout, -- 1 if the server moved for the seat
    json_extract(e.event, '$.tile') AS tile,
    json_extract(e.event, '$.x') AS x,
    json_extract(e.event, '$.y') AS y,
    json_extract(e.event, '$.rot') AS rot,
    json_extract(e.event, '$.follower.kind') AS follower, -- city, road, cloister, field or NULL
    -- that the mover scored by it
    CASE WHEN instr(e.event, 'points') > 0 THEN (SELECT CAST(COALESCE(sum(json_extract(k.value, '$.points')), 0) AS BIGINT)
        FROM json_each(e.event, '$.scored') k CROSS JOIN json_each(k.value, '$.seats') paid
        WHERE paid.value = s.seat) ELSE 0 END AS points,
    CASE WHEN instr(e.event, 'points') > 0 THEN (SELECT CAST(COALESCE(sum(json_extract(k.value, '$.points')), 0) AS BIGINT)
        FROM json_each(e.event, '$.scored') k CROSS JOIN json_each(k.value, '$.seats') paid
        WHERE paid.value = s.seat
        AND json_extract(k.value, '$.kind') = 'city') ELSE 0 END AS city_points,
    CASE WHEN instr(e.event, 'points') > 0 THEN (SELECT CAST(COALESCE(sum(json_extract(k.value, '$.points')), 0) AS BIGINT)
        FROM json_each(e.event, '$.scored') k CROSS JOIN json_each(k.value, '$.seats') paid
        WHERE paid.value = s.seat
        AND json_extract(k.value, '$.kind') = 'road') ELSE 0 END AS road_points,
    CASE WHEN instr(e.event, 'points') > 0 THEN (SELECT CAST(COALESCE(sum(json_extract(k.value, '$.points')), 0) AS BIGINT)
        FROM json_each(e.event, '$.scored') k CROSS JOIN json_each(k.value, '$.seats') paid
        WHERE paid.value = s.seat
        AND json_extract(k.value, '$.kind') = 'cloister') ELSE 0 END AS cloister_points
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
JOIN log_entries e ON e.match_id = s.match_id AND e.stream = 0 AND e.seat = s.seat
WHERE m.game = 'carcassonne' AND m.ended_at IS NOT NULL AND e.kind = 'placed';

CREATE VIEW carcassonne_points AS
-- Where do points come from? A row for each feature and each seat that it paid, in a match that is over.
SELECT
    s.match_id,
    m.game,
    e.seq,
    s.seat,
    s.player_id,
    p.name AS player,
    strftime('%Y-%m-%dT%H:%M:%f+00:00', e.at_ms / 1000.0, 'unixepoch') AS at,
    json_extract(k.value, '$.kind') AS feature, -- city, road, cloister or field
    json_extract(k.value, '$.points') AS points,
    CASE WHEN e.kind = 'final_scoring' THEN 1 ELSE 0 END AS at_end, -- 1 in the final scoring
    json_extract(k.value, '$.tiles') AS tiles,
    json_extract(k.value, '$.pennants') AS pennants,
    json_extract(k.value, '$.cities') AS cities, -- that a field supplies
    e.seat AS closed_by -- the seat whose tile completed it
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
JOIN log_entries e ON e.match_id = s.match_id AND e.stream = 0
CROSS JOIN json_each(e.event, '$.scored') k CROSS JOIN json_each(k.value, '$.seats') paid
WHERE m.game = 'carcassonne' AND m.ended_at IS NOT NULL AND e.kind IN ('placed', 'final_scoring')
    AND instr(e.event, 'points') > 0 AND paid.value = s.seat;

CREATE VIEW motocross_laps AS
-- How quick is a lap? A row for each one that was completed in a race that is over.
SELECT
    s.match_id,
    m.game,
    json_extract(m.options, '$.track') AS track,
    m.scenery,
    s.seat,
    s.player_id,
    p.name AS player,
    strftime('%Y-%m-%dT%H:%M:%f+00:00', e.at_ms / 1000.0, 'unixepoch') AS at,
    json_extract(e.event, '$.lap') AS lap,
    json_extract(e.event, '$.lap_ms') AS lap_ms, -- the first is timed from the gate's drop
    json_extract(e.event, '$.position') AS position -- at its end
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
JOIN log_entries e ON e.match_id = s.match_id AND e.stream = 0 AND json_extract(e.event, '$.seat') = s.seat
WHERE m.game = 'motocross' AND m.ended_at IS NOT NULL AND e.kind IN ('lap');

CREATE VIEW motocross_splits AS
-- Where on a track is time won? A row for each timing line that a rider passed in a race that is over.
SELECT
    s.match_id,
    m.game,
    json_extract(m.options, '$.track') AS track,
    m.scenery,
    s.seat,
    s.player_id,
    p.name AS player,
    strftime('%Y-%m-%dT%H:%M:%f+00:00', e.at_ms / 1000.0, 'unixepoch') AS at,
    json_extract(e.event, '$.lap') AS lap,
    json_extract(e.event, '$.checkpoint') AS checkpoint, -- NULL for the finish line
    -- since the lap began
    COALESCE(json_extract(e.event, '$.split_ms'), json_extract(e.event, '$.lap_ms')) AS split_ms,
    -- since the line before
    COALESCE(json_extract(e.event, '$.split_ms'), json_extract(e.event, '$.lap_ms')) - COALESCE(lag(json_extract(e.event, '$.split_ms'))
        OVER (PARTITION BY s.player_id, p.name, s.match_id, s.seat ORDER BY e.seq), 0) AS sector_ms,
    json_extract(e.event, '$.position') AS position
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
JOIN log_entries e ON e.match_id = s.match_id AND e.stream = 0 AND json_extract(e.event, '$.seat') = s.seat
WHERE m.game = 'motocross' AND m.ended_at IS NOT NULL AND e.kind IN ('split', 'lap');

CREATE VIEW motocross_crashes AS
-- Who falls, and where? A row for each crash, and each time that a rider was put back, in a race that is over.
SELECT
    s.match_id,
    m.game,
    json_extract(m.options, '$.track') AS track,
    m.scenery,
    s.seat,
    s.player_id,
    p.name AS player,
    strftime('%Y-%m-%dT%H:%M:%f+00:00', e.at_ms / 1000.0, 'unixepoch') AS at,
    json_extract(e.event, '$.lap') AS lap,
    -- crash, or why they were put back: short_cut, off_track, wrong_way or stuck
    COALESCE(json_extract(e.event, '$.cause'), 'crash') AS cause,
    json_extract(e.event, '$.along_m') AS along_m, -- from the finish line
    -- NULL once the actions are deleted
    (SELECT a.x FROM sequences q JOIN sequence_actions a ON a.sequence_id = q.id
        WHERE q.match_id = s.match_id AND q.seat = s.seat AND a.action IN ('crash', 'put_back')
        AND a.tick = json_extract(e.event, '$.tick') LIMIT 1) AS x,
    (SELECT a.y FROM sequences q JOIN sequence_actions a ON a.sequence_id = q.id
        WHERE q.match_id = s.match_id AND q.seat = s.seat AND a.action IN ('crash', 'put_back')
        AND a.tick = json_extract(e.event, '$.tick') LIMIT 1) AS y
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
JOIN log_entries e ON e.match_id = s.match_id AND e.stream = 0 AND json_extract(e.event, '$.seat') = s.seat
WHERE m.game = 'motocross' AND m.ended_at IS NOT NULL AND e.kind IN ('crashed', 'put_back');

CREATE VIEW motocross_crash_places AS
-- Which corner throws riders? A row for each 10 m of a track on which someone has crashed.
SELECT
    game,
    track,
    scenery,
    along_m / 10 * 10 AS from_m, -- from the finish line
    count(*) AS crashes,
    count(DISTINCT player_id) AS riders,
    avg(x) AS x,
    avg(y) AS y
FROM motocross_crashes WHERE cause = 'crash' GROUP BY game, track, scenery, along_m / 10 * 10;

DROP VIEW current_types;
CREATE VIEW current_types AS
-- What type is each player now? A row for each player and game.
SELECT
    t.player_id,
    p.name AS player,
    t.game,
    t.type,
    CASE WHEN t.type <> 'unknown' THEN t.confidence END AS confidence,
    t.actions,
    t.model_version,
    t.since,
    t.checked_at,
    t.fit, -- from 0 to 1: how usual this play is for the likeliest type
    t.doubt -- why the type is unknown: too_few_actions, fits_no_type or ambiguous
FROM player_types t JOIN players p ON p.id = t.player_id
WHERE t.until IS NULL;

CREATE VIEW type_probabilities AS
-- How like each type is a player now? A row for each player, game and type. They add up to 1 even for one who fits
-- no type.
SELECT
    t.player_id,
    p.name AS player,
    t.game,
    k.key AS type,
    CAST(k.value AS DOUBLE PRECISION) AS probability,
    t.type AS current_type, -- which may be unknown
    t.fit,
    t.model_version
FROM player_types t JOIN players p ON p.id = t.player_id
CROSS JOIN json_each(t.probabilities) k
WHERE t.until IS NULL;

CREATE VIEW match_types AS
-- Has a player's style changed? A row for each seat that has been typed, from its actions in that match alone.
SELECT
    t.player_id,
    p.name AS player,
    t.game,
    t.match_id,
    t.seat,
    strftime('%Y-%m-%dT%H:%M:%f+00:00', t.last_ms / 1000.0, 'unixepoch') AS at, -- of its last action
    t.type,
    CASE WHEN t.type <> 'unknown' THEN t.confidence END AS confidence,
    t.fit, -- from 0 to 1: how usual this play is for the likeliest type
    t.doubt, -- why the type is unknown: too_few_actions, fits_no_type or ambiguous
    t.actions,
    t.model_version
FROM sequences t JOIN players p ON p.id = t.player_id
WHERE t.type IS NOT NULL;

CREATE VIEW type_fit AS
-- Is it time to train again? For each day, the share of the seats with enough actions that fit no type.
SELECT
    t.game,
    CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who,
    substr(strftime('%Y-%m-%dT%H:%M:%f+00:00', t.last_ms / 1000.0, 'unixepoch'), 1, 10) AS day,
    t.model_version,
    count(*) AS seats,
    count(*) FILTER (WHERE t.doubt = 'fits_no_type') AS fit_no_type,
    CAST(count(*) FILTER (WHERE t.doubt = 'fits_no_type') AS DOUBLE PRECISION) / count(*) AS share
FROM sequences t JOIN players p ON p.id = t.player_id
WHERE t.type IS NOT NULL AND COALESCE(t.doubt, '') <> 'too_few_actions'
GROUP BY 1, 2, 3, 4;

CREATE VIEW type_states AS
-- What are the hidden states of a type? A row for each state of each type of each model.
SELECT
    m.game,
    m.version AS model_version,
    -- 1 for the model that the server uses
    CASE WHEN m.version = (SELECT max(version) FROM type_models WHERE game = m.game) THEN 1 ELSE 0 END AS in_force,
    json_extract(t.value, '$.name') AS type,
    r.key AS state, -- from 0, the most visited first
    -- the probability that a match begins in it
    CAST(json_extract(t.value, '$.hmm.start[' || r.key || ']') AS DOUBLE PRECISION) AS start,
    -- the probability that it follows itself
    CAST(json_extract(t.value, '$.hmm.transition[' || r.key || '][' || r.key || ']') AS DOUBLE PRECISION) AS stay,
    (SELECT json_extract(m.model, '$.alphabet[' || c.key || ']')
        FROM json_each(r.value) c ORDER BY c.value DESC, c.key LIMIT 1) AS likeliest_action
FROM type_models m CROSS JOIN json_each(m.model, '$.types') t
CROSS JOIN json_each(t.value, '$.hmm.emission') r;

CREATE VIEW type_transitions AS
-- Which hidden state follows which? A row for each pair of a type's states.
SELECT
    m.game,
    m.version AS model_version,
    -- 1 for the model that the server uses
    CASE WHEN m.version = (SELECT max(version) FROM type_models WHERE game = m.game) THEN 1 ELSE 0 END AS in_force,
    json_extract(t.value, '$.name') AS type,
    r.key AS state,
    c.key AS next_state,
    CAST(c.value AS DOUBLE PRECISION) AS probability
FROM type_models m CROSS JOIN json_each(m.model, '$.types') t
CROSS JOIN json_each(t.value, '$.hmm.transition') r
CROSS JOIN json_each(r.value) c;

CREATE VIEW type_emissions AS
-- What does a player do in each hidden state? A row for each state and action.
SELECT
    m.game,
    m.version AS model_version,
    -- 1 for the model that the server uses
    CASE WHEN m.version = (SELECT max(version) FROM type_models WHERE game = m.game) THEN 1 ELSE 0 END AS in_force,
    json_extract(t.value, '$.name') AS type,
    r.key AS state,
    json_extract(m.model, '$.alphabet[' || c.key || ']') AS action,
    CAST(c.value AS DOUBLE PRECISION) AS probability
FROM type_models m CROSS JOIN json_each(m.model, '$.types') t
CROSS JOIN json_each(t.value, '$.hmm.emission') r
CROSS JOIN json_each(r.value) c;

-- The order comes from a subquery. With ORDER BY inside the aggregate, tools older than SQLite 3.44 would
-- refuse the whole file.
DROP VIEW action_sequences;
CREATE VIEW action_sequences AS
-- What did a player do in each match? A row for each seat that has actions.
SELECT
    q.player_id,
    p.name AS player,
    q.game,
    l.label,
    q.match_id,
    q.seat,
    (SELECT strftime('%Y-%m-%dT%H:%M:%f+00:00', at_ms / 1000.0, 'unixepoch')
        FROM sequence_actions a WHERE a.sequence_id = q.id ORDER BY number LIMIT 1) AS began_at,
    (SELECT strftime('%Y-%m-%dT%H:%M:%f+00:00', at_ms / 1000.0, 'unixepoch')
        FROM sequence_actions a WHERE a.sequence_id = q.id ORDER BY number DESC LIMIT 1) AS ended_at,
    (SELECT count(*) FROM sequence_actions a WHERE a.sequence_id = q.id) AS length,
    -- in order, separated by spaces
    (SELECT group_concat(action, ' ') FROM (SELECT action FROM sequence_actions a WHERE a.sequence_id = q.id ORDER BY number)) AS actions
FROM sequences q JOIN players p ON p.id = q.player_id
LEFT JOIN player_labels l ON l.player_id = q.player_id AND l.game = q.game
WHERE (SELECT number FROM sequence_actions a WHERE a.sequence_id = q.id LIMIT 1) IS NOT NULL;

DROP VIEW action_transitions;
CREATE VIEW action_transitions AS
-- What does a player do next? A row for each player and pair of consecutive actions.
SELECT
    player_id,
    player,
    game,
    action,
    next_action,
    count(*) AS times,
    -- of all that followed the first action
    CAST(count(*) AS DOUBLE PRECISION)
        / CAST(sum(count(*)) OVER (PARTITION BY player_id, player, game, action) AS DOUBLE PRECISION) AS share
FROM (
    SELECT q.player_id, p.name AS player, q.game, a.action, (
        SELECT b.action FROM sequence_actions b WHERE b.sequence_id = a.sequence_id AND b.number > a.number
        ORDER BY b.number LIMIT 1) AS next_action
    FROM players p JOIN sequences q ON q.player_id = p.id CROSS JOIN sequence_actions a
    WHERE a.sequence_id = q.id AND a.number < q.last_number
) pairs
GROUP BY player_id, player, game, action, next_action HAVING next_action IS NOT NULL;

DROP VIEW player_summary;
CREATE VIEW player_summary AS
-- How much has each player played, and how well? A row for each player and game.
SELECT g.player_id, g.player, g.kind, g.game, g.matches, g.wins, g.mean_score, r.rating,
    t.type, CASE WHEN t.type <> 'unknown' THEN t.confidence END AS confidence, l.label,
    (SELECT count(*) FROM actions a WHERE a.player_id = g.player_id AND a.game = g.game) AS actions,
    g.first_match_at, g.last_match_at, g.draws
FROM (
    SELECT s.player_id, p.name AS player, p.kind, m.game,
        count(*) FILTER (WHERE m.status = 'finished') AS matches,
        count(*) FILTER (WHERE s.outcome = 'won') AS wins,
        count(*) FILTER (WHERE s.outcome = 'drawn') AS draws,
        CAST(avg(s.score) AS DOUBLE PRECISION) AS mean_score,
        min(m.started_at) AS first_match_at, max(m.started_at) AS last_match_at
    FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
    WHERE m.started_at IS NOT NULL
    GROUP BY s.player_id, p.name, p.kind, m.game
) g
LEFT JOIN ratings r ON r.player_id = g.player_id AND r.game = g.game
LEFT JOIN player_types t ON t.player_id = g.player_id AND t.game = g.game AND t.until IS NULL
LEFT JOIN player_labels l ON l.player_id = g.player_id AND l.game = g.game;

DROP VIEW type_history;
CREATE VIEW type_history AS
-- How has a player's type changed? A row for each period in which they had one type under one model.
SELECT t.player_id, p.name AS player, t.game, t.type,
    CASE WHEN t.type <> 'unknown' THEN t.confidence END AS confidence, t.actions, t.model_version,
    t.since, t.until
FROM player_types t JOIN players p ON p.id = t.player_id;

DROP VIEW head_to_head;
CREATE VIEW head_to_head AS
-- Who beats whom? A row for each player and opponent.
SELECT a.player_id, p.name AS player, b.player_id AS opponent_id, o.name AS opponent, m.game,
    count(*) AS matches,
    count(*) FILTER (WHERE a.rank < b.rank) AS wins,
    count(*) FILTER (WHERE a.rank = b.rank) AS draws,
    count(*) FILTER (WHERE a.rank > b.rank) AS losses
FROM seats a
JOIN matches m ON m.id = a.match_id AND m.status = 'finished' AND NOT m.open_seats
JOIN seats b ON b.match_id = a.match_id AND b.player_id <> a.player_id
    AND (a.side IS NULL OR b.side <> a.side)
JOIN players p ON p.id = a.player_id JOIN players o ON o.id = b.player_id
GROUP BY a.player_id, p.name, b.player_id, o.name, m.game;

DROP VIEW rating_history;
CREATE VIEW rating_history AS
-- How has a rating changed? A row for each seat of a rated match.
SELECT s.player_id, p.name AS player, m.game, s.match_id, m.ended_at AS at, s.rank,
    s.rating_before, s.rating_after, s.uncertainty_after
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
WHERE s.rating_after IS NOT NULL;

DROP VIEW daily_activity;
CREATE VIEW daily_activity AS
-- How many play each game each day? Those count who acted in it.
SELECT day, game, who, count(*) AS players, count(*) FILTER (WHERE day = first_day) AS new_players
FROM (
    SELECT d.day, d.game, min(d.day) OVER (PARTITION BY d.game, d.player_id) AS first_day,
        CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who
    FROM player_days d JOIN players p ON p.id = d.player_id
) visits
GROUP BY day, game, who;

DROP VIEW match_logs;
CREATE VIEW match_logs AS
-- What happened in a match? A row for each log entry of one that is over.
SELECT c.match_id, m.game, c.stream, c.seq, c.kind, c.seat, c.timeout, c.body, c.reasons, c.at
FROM commands c JOIN matches m ON m.id = c.match_id
WHERE m.ended_at IS NOT NULL;

INSERT INTO milestones
SELECT player_id, min(COALESCE(seated_at, started_at, created_at)),
    min(CASE WHEN seated_at > started_at THEN seated_at ELSE started_at END), min(first_move_at), min(finished_at),
    min(finished_at) FILTER (WHERE place = 2), min(match_id || seat) FILTER (WHERE place = 1 AND finished_at IS NOT NULL)
FROM (
    SELECT player_id, match_id, seat, created_at, seated_at, started_at, first_move_at, finished_at,
        row_number() OVER (PARTITION BY player_id ORDER BY finished_at NULLS LAST) AS place
    FROM seat_history WHERE player_id IN (SELECT id FROM players WHERE erased_at IS NULL)
) seats GROUP BY player_id;
