-- The views that docs/views.md describes. Where one groups or has a window, a player's id and name are among
-- its keys, so that a condition on either reads that player's rows alone.

CREATE VIEW visits AS
SELECT
    v.player_id,
    p.name AS player,
    v.who,
    v.number,
    v.day,
    time_of(v.began_ms) AS began_at,
    time_of(v.ended_ms) AS ended_at,
    CAST(v.ended_ms - v.began_ms AS DOUBLE PRECISION) / 1000 AS length_s,
    v.transport,
    v.connections,
    CAST(v.round_trips_us AS DOUBLE PRECISION) / NULLIF(v.round_trips, 0) / 1000 AS round_trip_ms,
    CAST(v.lost_packets AS DOUBLE PRECISION) / NULLIF(v.packets, 0) AS loss,
    CAST(v.next_ms - v.ended_ms AS DOUBLE PRECISION) / 1000 AS away_s
FROM player_visits v LEFT JOIN players p ON p.id = v.player_id;
COMMENT ON VIEW visits IS
    'How long is a visit, and does lag drive people away? A row for each visit: a player''s connections that overlap '
    'or follow each other closely.';
COMMENT ON COLUMN visits.player_id IS 'NULL for a page that never signed in';
COMMENT ON COLUMN visits.who IS 'people, bots or anonymous';
COMMENT ON COLUMN visits.number IS '1 for the player''s first visit';
COMMENT ON COLUMN visits.day IS 'on which it began, in UTC';
COMMENT ON COLUMN visits.ended_at IS 'moves on each minute while it lasts';
COMMENT ON COLUMN visits.transport IS 'of its first connection: quic, webtransport or websocket';
COMMENT ON COLUMN visits.connections IS 'tabs, reloads and reconnections';
COMMENT ON COLUMN visits.round_trip_ms IS 'the mean';
COMMENT ON COLUMN visits.loss IS 'the share of the server''s packets that were lost; NULL over WebSocket';
COMMENT ON COLUMN visits.away_s IS 'until the next visit, or NULL if there has been none';

CREATE VIEW queue_waits AS
SELECT
    w.player_id,
    p.name AS player,
    w.who,
    w.game,
    w.day,
    time_of(w.began_ms) AS began_at,
    CAST(w.ended_ms - w.began_ms AS DOUBLE PRECISION) / 1000 AS wait_s,
    w.outcome,
    CASE WHEN w.bot_offered THEN 1 ELSE 0 END AS bot_offered,
    w.match_id
FROM player_waits w LEFT JOIN players p ON p.id = w.player_id;
COMMENT ON VIEW queue_waits IS
    'How long is the queue, and who gives up? A row for each wait for an opponent that has ended.';
COMMENT ON COLUMN queue_waits.outcome IS 'matched, other_match, cancelled, disconnected or server_stopped';
COMMENT ON COLUMN queue_waits.bot_offered IS '1 if a bot was offered in place of a person';
COMMENT ON COLUMN queue_waits.match_id IS 'if matched';

CREATE VIEW challenges AS
SELECT
    l.from_id AS player_id,
    p.name AS player,
    CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who,
    l.to_id AS opponent_id,
    o.name AS opponent,
    CASE WHEN o.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS opponent_who,
    COALESCE(l.kind, 'invitation') AS kind,
    m.game,
    l.match_id,
    day_of(l.at) AS day,
    l.at AS sent_at,
    COALESCE(l.answer, CASE WHEN l.expires_at <= now()
        THEN 'expired' ELSE 'offered' END) AS fate,
    CASE WHEN l.answer IN ('accepted', 'declined') AND l.expires_at IS NOT NULL
        THEN CAST(extract(epoch FROM l.settled_at - l.at) AS DOUBLE PRECISION) END AS answer_s
FROM letters l JOIN matches m ON m.id = l.match_id
JOIN players p ON p.id = l.from_id JOIN players o ON o.id = l.to_id;
COMMENT ON VIEW challenges IS 'Are challenges taken up? A row for each challenge, offer of a rematch and invitation.';
COMMENT ON COLUMN challenges.player_id IS 'who asked';
COMMENT ON COLUMN challenges.opponent_id IS 'who was asked';
COMMENT ON COLUMN challenges.kind IS 'challenge, rematch or invitation';
COMMENT ON COLUMN challenges.fate IS 'offered, accepted, declined, cancelled or expired';
COMMENT ON COLUMN challenges.answer_s IS 'until it was accepted or declined';

CREATE VIEW seat_history AS
SELECT
    s.match_id,
    m.game,
    m.options ->> 'scenario' AS scenario,
    COALESCE(m.options ->> 'track', m.options ->> 'map') AS map,
    m.scenery,
    s.seat,
    s.role,
    s.side,
    s.player_id,
    p.name AS player,
    CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who,
    s.bot_name,
    m.created_at,
    s.seated_at,
    m.started_at,
    s.first_move_at,
    COALESCE(s.retired_at, m.ended_at) AS left_at,
    CASE WHEN s.first_move_at IS NULL THEN NULL
        WHEN m.open_seats OR (m.status = 'finished' AND COALESCE(s.retired, '') <> 'forfeited')
        THEN COALESCE(s.retired_at, m.ended_at) END AS finished_at,
    m.status,
    s.outcome,
    s.score,
    s.rank,
    s.retired,
    CASE WHEN m.status <> 'finished' THEN m.abort_cause
        WHEN m.open_seats OR (SELECT count(*) FROM seats o WHERE o.match_id = m.id AND o.retired IS NULL) > 1
        THEN 'played_out'
        ELSE COALESCE((SELECT o.retired FROM seats o WHERE o.match_id = m.id AND o.retired IS NOT NULL
            ORDER BY o.retired_at DESC NULLS LAST LIMIT 1), 'played_out') END AS end_reason,
    m.ended_at,
    m.unrated
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id;
COMMENT ON VIEW seat_history IS
    'What became of everyone who sat down, also in matches that never began or never ended? A row for each seat.';
COMMENT ON COLUMN seat_history.map IS 'the name of the map or track';
COMMENT ON COLUMN seat_history.scenery IS 'its hash, which tells two of one name apart';
COMMENT ON COLUMN seat_history.seat IS 'from 0';
COMMENT ON COLUMN seat_history.role IS 'such as Blue; NULL where seats differ only in their order';
COMMENT ON COLUMN seat_history.side IS 'equal for allies';
COMMENT ON COLUMN seat_history.created_at IS 'of the match';
COMMENT ON COLUMN seat_history.started_at IS 'of the match';
COMMENT ON COLUMN seat_history.first_move_at IS 'NULL for one who never moved or steered';
COMMENT ON COLUMN seat_history.left_at IS 'when they resigned or forfeited, or else when the match ended';
COMMENT ON COLUMN seat_history.finished_at IS
    'set if they moved, and then still had the seat at the end, resigned, or left an open city';
COMMENT ON COLUMN seat_history.status IS 'waiting, running, finished or aborted';
COMMENT ON COLUMN seat_history.outcome IS 'won, drawn, lost or unopposed';
COMMENT ON COLUMN seat_history.retired IS 'resigned or forfeited';
COMMENT ON COLUMN seat_history.end_reason IS
    'why the match ended: played_out, resigned, forfeited, unfilled, no_show, declined, called_off, abandoned, admin '
    'or failed';

CREATE OR REPLACE VIEW match_results AS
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
COMMENT ON VIEW match_results IS 'Who won? A row for each seat of a finished match.';

CREATE VIEW newcomers AS
SELECT
    p.id AS player_id,
    p.name AS player,
    CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who,
    day_of(p.created_at) AS day,
    p.created_at,
    k.asked_at,
    k.started_at,
    k.moved_at,
    k.finished_at,
    k.finished_again_at,
    CASE WHEN k.finished_again_at IS NOT NULL THEN 'finished_two'
        WHEN k.finished_at IS NOT NULL THEN 'finished_one' WHEN k.moved_at IS NOT NULL THEN 'moved'
        WHEN k.started_at IS NOT NULL THEN 'started' WHEN k.asked_at IS NOT NULL THEN 'asked'
        ELSE 'signed_up' END AS last_step
FROM players p LEFT JOIN milestones k ON k.player_id = p.id
WHERE p.erased_at IS NULL AND (k.player_id IS NULL OR k.asked_at IS NOT NULL);
COMMENT ON VIEW newcomers IS
    'How far did each newcomer get? A row for each account, with the time at which it first took each step.';
COMMENT ON COLUMN newcomers.created_at IS 'a browser gets a guest account as soon as it opens the page';
COMMENT ON COLUMN newcomers.asked_at IS 'entered the queue, or sat down';
COMMENT ON COLUMN newcomers.started_at IS 'was in a match that began';
COMMENT ON COLUMN newcomers.finished_at IS 'as in seat_history';
COMMENT ON COLUMN newcomers.finished_again_at IS 'finished a second match';
COMMENT ON COLUMN newcomers.last_step IS 'signed_up, asked, started, moved, finished_one or finished_two';

CREATE VIEW funnel AS
SELECT
    day,
    who,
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
COMMENT ON VIEW funnel IS
    'Where do newcomers give up? For the accounts made on each day, how many have taken each step since.';
COMMENT ON COLUMN funnel.anonymous_visits IS 'pages that were left without an account, as where guests are off';

CREATE VIEW cohorts AS
WITH n AS (SELECT who, first_day, days_later AS later, count(*) AS players FROM visit_days GROUP BY 1, 2, 3),
    c AS (SELECT who, first_day, max(players) AS cohort_size, max(later) AS latest FROM n GROUP BY 1, 2)
SELECT
    c.who,
    c.first_day,
    CAST(days_later AS BIGINT) AS days_later,
    c.cohort_size,
    COALESCE(n.players, 0) AS players,
    CAST(COALESCE(n.players, 0) AS DOUBLE PRECISION) / c.cohort_size AS share
FROM c CROSS JOIN generate_series(0, greatest(day_of(now()) - c.first_day, c.latest)) days_later
LEFT JOIN n ON n.who = c.who AND n.first_day = c.first_day AND n.later = days_later;
COMMENT ON VIEW cohorts IS
    'Who comes back? For the accounts made on one day, a row for each day since, also if nobody came.';
COMMENT ON COLUMN cohorts.players IS 'who visited on that day, whether they played or not';

CREATE OR REPLACE VIEW retention AS
WITH n AS (
    SELECT game, who, first_day, day - first_day AS later, count(*) AS players
    FROM (
        SELECT d.day, d.game, min(d.day) OVER (PARTITION BY d.game, d.player_id) AS first_day,
            CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who
        FROM player_days d JOIN players p ON p.id = d.player_id
    ) days GROUP BY game, who, first_day, day),
    c AS (SELECT game, who, first_day, max(players) AS cohort_size, max(later) AS latest
        FROM n GROUP BY game, who, first_day)
SELECT
    c.game,
    c.who,
    c.first_day,
    days_later,
    COALESCE(n.players, 0) AS players,
    CAST(COALESCE(n.players, 0) AS DOUBLE PRECISION) / c.cohort_size AS share,
    c.cohort_size
FROM c CROSS JOIN generate_series(0, greatest(day_of(now()) - c.first_day, c.latest)) days_later
LEFT JOIN n ON n.game = c.game AND n.who = c.who AND n.first_day = c.first_day AND n.later = days_later;
COMMENT ON VIEW retention IS
    'Who goes on playing a game? For those who first acted in it on one day, a row for each day since, also if nobody'
    ' did.';
COMMENT ON COLUMN retention.players IS 'who acted on that day';

CREATE VIEW balance AS
SELECT
    day,
    game,
    who,
    NULLIF(scenario, '') AS scenario,
    (SELECT COALESCE(m.options ->> 'track', m.options ->> 'map') FROM matches m
        WHERE m.scenery = t.scenery ORDER BY m.created_at LIMIT 1) AS map,
    NULLIF(scenery, '') AS scenery,
    size AS seats,
    seat,
    NULLIF(role, '') AS role,
    NULLIF(side, -1) AS side,
    CAST(sum(played) AS BIGINT) AS played,
    CAST(sum(wins) AS BIGINT) AS wins,
    CAST(sum(draws) AS BIGINT) AS draws,
    CAST(sum(resigned) AS BIGINT) AS resigned,
    CAST(sum(forfeited) AS BIGINT) AS forfeited,
    CAST(CASE WHEN side < 0 THEN 1.0 / size ELSE 0.5 END AS DOUBLE PRECISION) AS fair_share,
    CAST(sum(scores) AS BIGINT) AS scores,
    sum(score_sum) AS score_sum
FROM seat_tallies t GROUP BY game, who, day, scenario, scenery, size, seat, role, side;
COMMENT ON VIEW balance IS
    'Is a seat, a role or a map favoured? Tallies by day, of the finished matches with fixed seats in which there was'
    ' an opponent and everyone took part.';
COMMENT ON COLUMN balance.who IS 'people, bots, or mixed where both sat in one match';
COMMENT ON COLUMN balance.seats IS 'in the match';
COMMENT ON COLUMN balance.fair_share IS 'of the wins, if nobody is favoured and nobody draws';
COMMENT ON COLUMN balance.scores IS 'how many had a score';

CREATE VIEW balance_by_seat AS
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
COMMENT ON VIEW balance_by_seat IS 'Is the first seat favoured? A row for each seat of each size of match.';

CREATE VIEW balance_by_role AS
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
COMMENT ON VIEW balance_by_role IS 'Is Blue favoured? A row for each role of each scenario.';

CREATE VIEW balance_by_map AS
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
COMMENT ON VIEW balance_by_map IS 'Does a map or track favour someone? A row for each seat on each.';

CREATE VIEW carcassonne_moves AS
SELECT
    s.match_id,
    m.game,
    e.seq,
    s.seat,
    s.player_id,
    p.name AS player,
    row_number() OVER (PARTITION BY s.player_id, p.name, s.match_id, s.seat ORDER BY e.seq) AS move,
    time_of(e.at_ms) AS at,
    CAST(e.at_ms - (SELECT d.at_ms FROM log_entries d WHERE d.match_id = e.match_id AND d.stream = 0
        AND d.seq < e.seq AND d.kind = 'drawn' ORDER BY d.seq DESC LIMIT 1) AS DOUBLE PRECISION) / 1000 AS thinking_s,
    CASE WHEN e.timeout THEN 1 ELSE 0 END AS timeout,
    e.event::json ->> 'tile' AS tile,
    (e.event::json ->> 'x')::bigint AS x,
    (e.event::json ->> 'y')::bigint AS y,
    (e.event::json ->> 'rot')::bigint AS rot,
    e.event::json -> 'follower' ->> 'kind' AS follower,
    CASE WHEN strpos(e.event, 'points') > 0 THEN (SELECT CAST(COALESCE(sum((k.value ->> 'points')::bigint), 0) AS BIGINT)
        FROM json_array_elements(e.event::json -> 'scored') k CROSS JOIN json_array_elements(k.value -> 'seats') paid
        WHERE paid.value::text::bigint = s.seat) ELSE 0 END AS points,
    CASE WHEN strpos(e.event, 'points') > 0 THEN (SELECT CAST(COALESCE(sum((k.value ->> 'points')::bigint), 0) AS BIGINT)
        FROM json_array_elements(e.event::json -> 'scored') k CROSS JOIN json_array_elements(k.value -> 'seats') paid
        WHERE paid.value::text::bigint = s.seat
        AND k.value ->> 'kind' = 'city') ELSE 0 END AS city_points,
    CASE WHEN strpos(e.event, 'points') > 0 THEN (SELECT CAST(COALESCE(sum((k.value ->> 'points')::bigint), 0) AS BIGINT)
        FROM json_array_elements(e.event::json -> 'scored') k CROSS JOIN json_array_elements(k.value -> 'seats') paid
        WHERE paid.value::text::bigint = s.seat
        AND k.value ->> 'kind' = 'road') ELSE 0 END AS road_points,
    CASE WHEN strpos(e.event, 'points') > 0 THEN (SELECT CAST(COALESCE(sum((k.value ->> 'points')::bigint), 0) AS BIGINT)
        FROM json_array_elements(e.event::json -> 'scored') k CROSS JOIN json_array_elements(k.value -> 'seats') paid
        WHERE paid.value::text::bigint = s.seat
        AND k.value ->> 'kind' = 'cloister') ELSE 0 END AS cloister_points
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
JOIN log_entries e ON e.match_id = s.match_id AND e.stream = 0 AND e.seat = s.seat
WHERE m.game = 'carcassonne' AND m.ended_at IS NOT NULL AND e.kind = 'placed';
COMMENT ON VIEW carcassonne_moves IS
    'How long do players think, and what does a move earn? A row for each tile placed in a match that is over.';
COMMENT ON COLUMN carcassonne_moves.seq IS 'its place in the log';
COMMENT ON COLUMN carcassonne_moves.move IS '1 for the seat''s first';
COMMENT ON COLUMN carcassonne_moves.thinking_s IS 'from the draw to the move, with the round trip and any pause';
COMMENT ON COLUMN carcassonne_moves.timeout IS '1 if the server moved for the seat';
COMMENT ON COLUMN carcassonne_moves.follower IS 'city, road, cloister, field or NULL';
COMMENT ON COLUMN carcassonne_moves.points IS 'that the mover scored by it';

CREATE VIEW carcassonne_points AS
SELECT
    s.match_id,
    m.game,
    e.seq,
    s.seat,
    s.player_id,
    p.name AS player,
    time_of(e.at_ms) AS at,
    k.value ->> 'kind' AS feature,
    (k.value ->> 'points')::bigint AS points,
    CASE WHEN e.kind = 'final_scoring' THEN 1 ELSE 0 END AS at_end,
    (k.value ->> 'tiles')::bigint AS tiles,
    (k.value ->> 'pennants')::bigint AS pennants,
    (k.value ->> 'cities')::bigint AS cities,
    e.seat AS closed_by
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
JOIN log_entries e ON e.match_id = s.match_id AND e.stream = 0
CROSS JOIN json_array_elements(e.event::json -> 'scored') k CROSS JOIN json_array_elements(k.value -> 'seats') paid
WHERE m.game = 'carcassonne' AND m.ended_at IS NOT NULL AND e.kind IN ('placed', 'final_scoring')
    AND strpos(e.event, 'points') > 0 AND paid.value::text::bigint = s.seat;
COMMENT ON VIEW carcassonne_points IS
    'Where do points come from? A row for each feature and each seat that it paid, in a match that is over.';
COMMENT ON COLUMN carcassonne_points.feature IS 'city, road, cloister or field';
COMMENT ON COLUMN carcassonne_points.at_end IS '1 in the final scoring';
COMMENT ON COLUMN carcassonne_points.cities IS 'that a field supplies';
COMMENT ON COLUMN carcassonne_points.closed_by IS 'the seat whose tile completed it';

CREATE VIEW motocross_laps AS
SELECT
    s.match_id,
    m.game,
    m.options ->> 'track' AS track,
    m.scenery,
    s.seat,
    s.player_id,
    p.name AS player,
    time_of(e.at_ms) AS at,
    (e.event::json ->> 'lap')::bigint AS lap,
    (e.event::json ->> 'lap_ms')::bigint AS lap_ms,
    (e.event::json ->> 'position')::bigint AS position
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
JOIN log_entries e ON e.match_id = s.match_id AND e.stream = 0 AND (e.event::json ->> 'seat')::bigint = s.seat
WHERE m.game = 'motocross' AND m.ended_at IS NOT NULL AND e.kind IN ('lap');
COMMENT ON VIEW motocross_laps IS 'How quick is a lap? A row for each one that was completed in a race that is over.';
COMMENT ON COLUMN motocross_laps.lap_ms IS 'the first is timed from the gate''s drop';
COMMENT ON COLUMN motocross_laps.position IS 'at its end';

CREATE VIEW motocross_splits AS
SELECT
    s.match_id,
    m.game,
    m.options ->> 'track' AS track,
    m.scenery,
    s.seat,
    s.player_id,
    p.name AS player,
    time_of(e.at_ms) AS at,
    (e.event::json ->> 'lap')::bigint AS lap,
    (e.event::json ->> 'checkpoint')::bigint AS checkpoint,
    COALESCE((e.event::json ->> 'split_ms')::bigint, (e.event::json ->> 'lap_ms')::bigint) AS split_ms,
    COALESCE((e.event::json ->> 'split_ms')::bigint, (e.event::json ->> 'lap_ms')::bigint) - COALESCE(lag((e.event::json ->> 'split_ms')::bigint)
        OVER (PARTITION BY s.player_id, p.name, s.match_id, s.seat ORDER BY e.seq), 0) AS sector_ms,
    (e.event::json ->> 'position')::bigint AS position
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
JOIN log_entries e ON e.match_id = s.match_id AND e.stream = 0 AND (e.event::json ->> 'seat')::bigint = s.seat
WHERE m.game = 'motocross' AND m.ended_at IS NOT NULL AND e.kind IN ('split', 'lap');
COMMENT ON VIEW motocross_splits IS
    'Where on a track is time won? A row for each timing line that a rider passed in a race that is over.';
COMMENT ON COLUMN motocross_splits.checkpoint IS 'NULL for the finish line';
COMMENT ON COLUMN motocross_splits.split_ms IS 'since the lap began';
COMMENT ON COLUMN motocross_splits.sector_ms IS 'since the line before';

CREATE VIEW motocross_crashes AS
SELECT
    s.match_id,
    m.game,
    m.options ->> 'track' AS track,
    m.scenery,
    s.seat,
    s.player_id,
    p.name AS player,
    time_of(e.at_ms) AS at,
    (e.event::json ->> 'lap')::bigint AS lap,
    COALESCE(e.event::json ->> 'cause', 'crash') AS cause,
    (e.event::json ->> 'along_m')::bigint AS along_m,
    (SELECT a.x FROM sequences q JOIN sequence_actions a ON a.sequence_id = q.id
        WHERE q.match_id = s.match_id AND q.seat = s.seat AND a.action IN ('crash', 'put_back')
        AND a.tick = (e.event::json ->> 'tick')::bigint LIMIT 1) AS x,
    (SELECT a.y FROM sequences q JOIN sequence_actions a ON a.sequence_id = q.id
        WHERE q.match_id = s.match_id AND q.seat = s.seat AND a.action IN ('crash', 'put_back')
        AND a.tick = (e.event::json ->> 'tick')::bigint LIMIT 1) AS y
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
JOIN log_entries e ON e.match_id = s.match_id AND e.stream = 0 AND (e.event::json ->> 'seat')::bigint = s.seat
WHERE m.game = 'motocross' AND m.ended_at IS NOT NULL AND e.kind IN ('crashed', 'put_back');
COMMENT ON VIEW motocross_crashes IS
    'Who falls, and where? A row for each crash, and each time that a rider was put back, in a race that is over.';
COMMENT ON COLUMN motocross_crashes.cause IS
    'crash, or why they were put back: short_cut, off_track, wrong_way or stuck';
COMMENT ON COLUMN motocross_crashes.along_m IS 'from the finish line';
COMMENT ON COLUMN motocross_crashes.x IS 'NULL once the actions are deleted';

CREATE VIEW motocross_crash_places AS
SELECT
    game,
    track,
    scenery,
    along_m / 10 * 10 AS from_m,
    count(*) AS crashes,
    count(DISTINCT player_id) AS riders,
    avg(x) AS x,
    avg(y) AS y
FROM motocross_crashes WHERE cause = 'crash' GROUP BY game, track, scenery, along_m / 10 * 10;
COMMENT ON VIEW motocross_crash_places IS
    'Which corner throws riders? A row for each 10 m of a track on which someone has crashed.';
COMMENT ON COLUMN motocross_crash_places.from_m IS 'from the finish line';

CREATE OR REPLACE VIEW current_types AS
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
    t.fit,
    t.doubt
FROM player_types t JOIN players p ON p.id = t.player_id
WHERE t.until IS NULL;
COMMENT ON VIEW current_types IS 'What type is each player now? A row for each player and game.';
COMMENT ON COLUMN current_types.fit IS 'from 0 to 1: how usual this play is for the likeliest type';
COMMENT ON COLUMN current_types.doubt IS 'why the type is unknown: too_few_actions, fits_no_type or ambiguous';

CREATE VIEW type_probabilities AS
SELECT
    t.player_id,
    p.name AS player,
    t.game,
    k.key AS type,
    CAST(k.value AS DOUBLE PRECISION) AS probability,
    t.type AS current_type,
    t.fit,
    t.model_version
FROM player_types t JOIN players p ON p.id = t.player_id
CROSS JOIN json_each_text(t.probabilities::json) k
WHERE t.until IS NULL;
COMMENT ON VIEW type_probabilities IS
    'How like each type is a player now? A row for each player, game and type. They add up to 1 even for one who fits'
    ' no type.';
COMMENT ON COLUMN type_probabilities.current_type IS 'which may be unknown';

CREATE VIEW match_types AS
SELECT
    t.player_id,
    p.name AS player,
    t.game,
    t.match_id,
    t.seat,
    time_of(t.last_ms) AS at,
    t.type,
    CASE WHEN t.type <> 'unknown' THEN t.confidence END AS confidence,
    t.fit,
    t.doubt,
    t.actions,
    t.model_version
FROM sequences t JOIN players p ON p.id = t.player_id
WHERE t.type IS NOT NULL;
COMMENT ON VIEW match_types IS
    'Has a player''s style changed? A row for each seat that has been typed, from its actions in that match alone.';
COMMENT ON COLUMN match_types.at IS 'of its last action';
COMMENT ON COLUMN match_types.fit IS 'from 0 to 1: how usual this play is for the likeliest type';
COMMENT ON COLUMN match_types.doubt IS 'why the type is unknown: too_few_actions, fits_no_type or ambiguous';

CREATE VIEW type_fit AS
SELECT
    t.game,
    CASE WHEN p.kind IN ('guest', 'member') THEN 'people' ELSE 'bots' END AS who,
    day_of(time_of(t.last_ms)) AS day,
    t.model_version,
    count(*) AS seats,
    count(*) FILTER (WHERE t.doubt = 'fits_no_type') AS fit_no_type,
    CAST(count(*) FILTER (WHERE t.doubt = 'fits_no_type') AS DOUBLE PRECISION) / count(*) AS share
FROM sequences t JOIN players p ON p.id = t.player_id
WHERE t.type IS NOT NULL AND COALESCE(t.doubt, '') <> 'too_few_actions'
GROUP BY 1, 2, 3, 4;
COMMENT ON VIEW type_fit IS
    'Is it time to train again? For each day, the share of the seats with enough actions that fit no type.';

CREATE VIEW type_states AS
SELECT
    m.game,
    m.version AS model_version,
    CASE WHEN m.version = (SELECT max(version) FROM type_models WHERE game = m.game) THEN 1 ELSE 0 END AS in_force,
    t.value ->> 'name' AS type,
    r.place - 1 AS state,
    CAST(t.value -> 'hmm' -> 'start' -> (r.place - 1)::int AS DOUBLE PRECISION) AS start,
    CAST(t.value -> 'hmm' -> 'transition' -> (r.place - 1)::int -> (r.place - 1)::int AS DOUBLE PRECISION) AS stay,
    (SELECT m.model -> 'alphabet' ->> (c.place - 1)::int
        FROM jsonb_array_elements(r.value) WITH ORDINALITY c (value, place) ORDER BY c.value DESC, c.place - 1 LIMIT 1) AS likeliest_action
FROM type_models m CROSS JOIN jsonb_array_elements(m.model -> 'types') t
CROSS JOIN jsonb_array_elements(t.value -> 'hmm' -> 'emission') WITH ORDINALITY r (value, place);
COMMENT ON VIEW type_states IS 'What are the hidden states of a type? A row for each state of each type of each model.';
COMMENT ON COLUMN type_states.in_force IS '1 for the model that the server uses';
COMMENT ON COLUMN type_states.state IS 'from 0, the most visited first';
COMMENT ON COLUMN type_states.start IS 'the probability that a match begins in it';
COMMENT ON COLUMN type_states.stay IS 'the probability that it follows itself';

CREATE VIEW type_transitions AS
SELECT
    m.game,
    m.version AS model_version,
    CASE WHEN m.version = (SELECT max(version) FROM type_models WHERE game = m.game) THEN 1 ELSE 0 END AS in_force,
    t.value ->> 'name' AS type,
    r.place - 1 AS state,
    c.place - 1 AS next_state,
    CAST(c.value AS DOUBLE PRECISION) AS probability
FROM type_models m CROSS JOIN jsonb_array_elements(m.model -> 'types') t
CROSS JOIN jsonb_array_elements(t.value -> 'hmm' -> 'transition') WITH ORDINALITY r (value, place)
CROSS JOIN jsonb_array_elements(r.value) WITH ORDINALITY c (value, place);
COMMENT ON VIEW type_transitions IS 'Which hidden state follows which? A row for each pair of a type''s states.';
COMMENT ON COLUMN type_transitions.in_force IS '1 for the model that the server uses';

CREATE VIEW type_emissions AS
SELECT
    m.game,
    m.version AS model_version,
    CASE WHEN m.version = (SELECT max(version) FROM type_models WHERE game = m.game) THEN 1 ELSE 0 END AS in_force,
    t.value ->> 'name' AS type,
    r.place - 1 AS state,
    m.model -> 'alphabet' ->> (c.place - 1)::int AS action,
    CAST(c.value AS DOUBLE PRECISION) AS probability
FROM type_models m CROSS JOIN jsonb_array_elements(m.model -> 'types') t
CROSS JOIN jsonb_array_elements(t.value -> 'hmm' -> 'emission') WITH ORDINALITY r (value, place)
CROSS JOIN jsonb_array_elements(r.value) WITH ORDINALITY c (value, place);
COMMENT ON VIEW type_emissions IS 'What does a player do in each hidden state? A row for each state and action.';
COMMENT ON COLUMN type_emissions.in_force IS '1 for the model that the server uses';

CREATE OR REPLACE VIEW action_sequences AS
SELECT
    q.player_id,
    p.name AS player,
    q.game,
    l.label,
    q.match_id,
    q.seat,
    (SELECT time_of(at_ms)
        FROM sequence_actions a WHERE a.sequence_id = q.id ORDER BY number LIMIT 1) AS began_at,
    (SELECT time_of(at_ms)
        FROM sequence_actions a WHERE a.sequence_id = q.id ORDER BY number DESC LIMIT 1) AS ended_at,
    (SELECT count(*) FROM sequence_actions a WHERE a.sequence_id = q.id) AS length,
    (SELECT string_agg(action, ' ' ORDER BY number) FROM sequence_actions a WHERE a.sequence_id = q.id) AS actions
FROM sequences q JOIN players p ON p.id = q.player_id
LEFT JOIN player_labels l ON l.player_id = q.player_id AND l.game = q.game
WHERE (SELECT number FROM sequence_actions a WHERE a.sequence_id = q.id LIMIT 1) IS NOT NULL;
COMMENT ON VIEW action_sequences IS 'What did a player do in each match? A row for each seat that has actions.';
COMMENT ON COLUMN action_sequences.actions IS 'in order, separated by spaces';

CREATE OR REPLACE VIEW action_transitions AS
SELECT
    player_id,
    player,
    game,
    action,
    next_action,
    count(*) AS times,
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
COMMENT ON VIEW action_transitions IS
    'What does a player do next? A row for each player and pair of consecutive actions.';
COMMENT ON COLUMN action_transitions.share IS 'of all that followed the first action';

COMMENT ON VIEW player_summary IS 'How much has each player played, and how well? A row for each player and game.';
COMMENT ON VIEW type_history IS
    'How has a player''s type changed? A row for each period in which they had one type under one model.';

COMMENT ON VIEW head_to_head IS 'Who beats whom? A row for each player and opponent.';
COMMENT ON VIEW rating_history IS 'How has a rating changed? A row for each seat of a rated match.';
COMMENT ON VIEW daily_activity IS 'How many play each game each day? Those count who acted in it.';
COMMENT ON VIEW match_logs IS 'What happened in a match? A row for each log entry of one that is over.';

INSERT INTO milestones
SELECT player_id, min(COALESCE(seated_at, started_at, created_at)),
    min(CASE WHEN seated_at > started_at THEN seated_at ELSE started_at END), min(first_move_at), min(finished_at),
    min(finished_at) FILTER (WHERE place = 2), min(match_id || seat) FILTER (WHERE place = 1 AND finished_at IS NOT NULL)
FROM (
    SELECT player_id, match_id, seat, created_at, seated_at, started_at, first_move_at, finished_at,
        row_number() OVER (PARTITION BY player_id ORDER BY finished_at NULLS LAST) AS place
    FROM seat_history WHERE player_id IN (SELECT id FROM players WHERE erased_at IS NULL)
) seats GROUP BY player_id;
