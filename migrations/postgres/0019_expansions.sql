-- The views of Carcassonne, with the pieces, goods and secret hands of its expansions.

CREATE OR REPLACE VIEW carcassonne_moves AS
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
        AND d.seq < e.seq AND d.kind IN ('drawn', 'dealt', 'discarded', 'placed')
        ORDER BY d.seq DESC LIMIT 1) AS DOUBLE PRECISION) / 1000 AS thinking_s,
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
        AND k.value ->> 'kind' = 'cloister') ELSE 0 END AS cloister_points,
    CASE WHEN strpos(e.event, 'points') > 0 THEN (SELECT CAST(COALESCE(sum((k.value ->> 'points')::bigint), 0) AS BIGINT)
        FROM json_array_elements(e.event::json -> 'scored') k CROSS JOIN json_array_elements(k.value -> 'seats') paid
        WHERE paid.value::text::bigint = s.seat
        AND k.value ->> 'kind' = 'garden') ELSE 0 END AS garden_points,
    COALESCE(e.event::json -> 'follower' ->> 'piece',
        CASE WHEN e.event::json -> 'follower' ->> 'kind' IS NOT NULL THEN 'follower' END) AS piece,
    CASE WHEN e.event::json ->> 'recall' = 'true' THEN 1 ELSE 0 END AS recall,
    COALESCE(json_array_length(e.event::json -> 'goods'), 0) AS goods,
    CASE WHEN e.event::json ->> 'extra_turn' = 'true' THEN 1 ELSE 0 END AS extra_turn
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
JOIN log_entries e ON e.match_id = s.match_id AND e.stream = 0 AND e.seat = s.seat
WHERE m.game = 'carcassonne' AND m.ended_at IS NOT NULL AND e.kind = 'placed';
COMMENT ON COLUMN carcassonne_moves.thinking_s IS 'from the start of the turn to the move, with the round trip and any pause';
COMMENT ON COLUMN carcassonne_moves.follower IS 'city, road, cloister, garden, field or NULL';
COMMENT ON COLUMN carcassonne_moves.piece IS 'follower, big, abbot, builder, pig or NULL';
COMMENT ON COLUMN carcassonne_moves.recall IS '1 if the abbot was recalled';
COMMENT ON COLUMN carcassonne_moves.goods IS 'the tokens that the mover took';
COMMENT ON COLUMN carcassonne_moves.extra_turn IS '1 if it earned another turn';

CREATE OR REPLACE VIEW carcassonne_points AS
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
    e.seat AS closed_by,
    k.value ->> 'bonus' AS bonus,
    k.value ->> 'goods' AS goods
FROM seats s JOIN matches m ON m.id = s.match_id JOIN players p ON p.id = s.player_id
JOIN log_entries e ON e.match_id = s.match_id AND e.stream = 0
CROSS JOIN json_array_elements(e.event::json -> 'scored') k CROSS JOIN json_array_elements(k.value -> 'seats') paid
WHERE m.game = 'carcassonne' AND m.ended_at IS NOT NULL AND e.kind IN ('placed', 'final_scoring')
    AND strpos(e.event, 'points') > 0 AND paid.value::text::bigint = s.seat;
COMMENT ON COLUMN carcassonne_points.feature IS 'city, road, cloister, garden, field or goods';
COMMENT ON COLUMN carcassonne_points.bonus IS 'inn, cathedral, pig, recall or NULL';
COMMENT ON COLUMN carcassonne_points.goods IS 'wine, grain, cloth or NULL';
