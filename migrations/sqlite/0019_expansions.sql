-- The views of Carcassonne, with the pieces, goods and secret hands of its expansions.

DROP VIEW carcassonne_moves;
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
    -- from the start of the turn to the move, with the round trip and any pause
    CAST(e.at_ms - (SELECT d.at_ms FROM log_entries d WHERE d.match_id = e.match_id AND d.stream = 0
        AND d.seq < e.seq AND d.kind IN ('drawn', 'dealt', 'discarded', 'placed')
        ORDER BY d.seq DESC LIMIT 1) AS DOUBLE PRECISION) / 1000 AS thinking_s,
    CASE WHEN e.timeout THEN 1 ELSE 0 END AS timeout, -- 1 if the server moved for the seat
    json_extract(e.event, '$.tile') AS tile,
    json_extract(e.event, '$.x') AS x,
    json_extract(e.event, '$.y') AS y,
    json_extract(e.event, '$.rot') AS rot,
    json_extract(e.event, '$.follower.kind') AS follower, -- city, road, cloister, garden, field or NULL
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
        AND json_extract(k.value, '$.kind') = 'cloister') ELSE 0 END AS cloister_points,
    CASE WHEN instr(e.event, 'points') > 0 THEN (SELECT CAST(COALESCE(sum(json_extract(k.value, '$.points')), 0) AS BIGINT)
        FROM json_each(e.event, '$.scored') k CROSS JOIN json_each(k.value, '$.seats') paid
        WHERE paid.value = s.seat
        AND json_extract(k.value, '$.kind') = 'garden') ELSE 0 END AS garden_points,
    -- follower, big, abbot, builder, pig or NULL
    COALESCE(json_extract(e.event, '$.follower.piece'),
        CASE WHEN json_extract(e.event, '$.follower.kind') IS NOT NULL THEN 'follower' END) AS piece,
    COALESCE(json_extract(e.event, '$.recall'), 0) AS recall, -- 1 if the abbot was recalled
    COALESCE(json_array_length(e.event, '$.goods'), 0) AS goods, -- the tokens that the mover took
    COALESCE(json_extract(e.event, '$.extra_turn'), 0) AS extra_turn -- 1 if it earned another turn
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
JOIN log_entries e ON e.match_id = s.match_id AND e.stream = 0 AND e.seat = s.seat
WHERE m.game = 'carcassonne' AND m.ended_at IS NOT NULL AND e.kind = 'placed';

DROP VIEW carcassonne_points;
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
    json_extract(k.value, '$.kind') AS feature, -- city, road, cloister, garden, field or goods
    json_extract(k.value, '$.points') AS points,
    CASE WHEN e.kind = 'final_scoring' THEN 1 ELSE 0 END AS at_end, -- 1 in the final scoring
    json_extract(k.value, '$.tiles') AS tiles,
    json_extract(k.value, '$.pennants') AS pennants,
    json_extract(k.value, '$.cities') AS cities, -- that a field supplies
    e.seat AS closed_by, -- the seat whose tile completed it
    json_extract(k.value, '$.bonus') AS bonus, -- inn, cathedral, pig, recall or NULL
    json_extract(k.value, '$.goods') AS goods -- wine, grain, cloth or NULL
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
JOIN log_entries e ON e.match_id = s.match_id AND e.stream = 0
CROSS JOIN json_each(e.event, '$.scored') k CROSS JOIN json_each(k.value, '$.seats') paid
WHERE m.game = 'carcassonne' AND m.ended_at IS NOT NULL AND e.kind IN ('placed', 'final_scoring')
    AND instr(e.event, 'points') > 0 AND paid.value = s.seat;
