//! The sea. OpenStreetMap has only coastlines, each with the water on its right.

use glam::Vec2;

use crate::map::halls::area_m2;

/// A piece of coast that ends further than this from the map's edge is broken, and left out.
const EDGE_M: f32 = 200.0;

/// The nearest point of the edge, and how far round it is: 0 to 4, clockwise from the south-west.
fn on_edge(point: Vec2, extent: Vec2) -> (Vec2, f32) {
    let (Vec2 { x, y }, share) = (point, point / extent);
    let sides = [
        (Vec2::new(0.0, y), share.y),
        (Vec2::new(x, extent.y), 1.0 + share.x),
        (Vec2::new(extent.x, y), 3.0 - share.y),
        (Vec2::new(x, 0.0), 4.0 - share.x),
    ];
    sides
        .into_iter()
        .fold(sides[0], |a, b| if b.0.distance(point) < a.0.distance(point) { b } else { a })
}

/// The stretches of a line that are on the map, each with the point beyond either end.
fn on_map(line: &[Vec2], extent: Vec2) -> impl Iterator<Item = Vec<Vec2>> {
    let clamped = move |point: &Vec2| point.clamp(Vec2::ZERO, extent);
    let stretches = line.chunk_by(move |a, b| clamped(a) == *a || clamped(b) == *b);
    stretches.filter(|it| it.len() > 1).map(move |it| it.iter().map(clamped).collect())
}

/// The rings that enclose the sea, by the even-odd rule.
pub(super) fn sea(coasts: Vec<Vec<Vec2>>, extent: Vec2) -> Vec<Vec<Vec2>> {
    let corners = [Vec2::ZERO, extent.with_x(0.0), extent, extent.with_y(0.0)];
    let (mut rings, mut pieces) = (Vec::new(), Vec::new());
    for mut coast in coasts.into_iter().filter(|coast| coast.len() > 1) {
        let outside = coast.iter().position(|&it| it.clamp(Vec2::ZERO, extent) != it);
        match (coast.first() == coast.last(), outside) {
            (true, None) => rings.push(coast),
            (true, Some(start)) => {
                coast.pop();
                coast.rotate_left(start);
                coast.push(coast[0]);
                pieces.extend(on_map(&coast, extent));
            }
            (false, _) => pieces.extend(on_map(&coast, extent)),
        }
    }
    let ends = |piece: &Vec<Vec2>| [piece[0], piece[piece.len() - 1]];
    pieces.retain(|it| ends(it).iter().all(|&end| on_edge(end, extent).0.distance(end) < EDGE_M));
    if pieces.is_empty() && rings.iter().map(|ring| area_m2(ring)).sum::<f32>() > 0.0 {
        rings.push(corners.into());
    }
    while let Some(mut ring) = pieces.pop() {
        loop {
            let [(start, _), (end, left_at)] = ends(&ring).map(|end| on_edge(end, extent));
            let ahead = |point| (on_edge(point, extent).1 - left_at).rem_euclid(4.0);
            let next = (0..pieces.len())
                .min_by(|&a, &b| ahead(pieces[a][0]).total_cmp(&ahead(pieces[b][0])));
            let next = next.filter(|&it| ahead(pieces[it][0]) < ahead(ring[0]));
            let next = next.map(|index| pieces.remove(index));
            let rejoins = next.as_ref().map_or(start, |piece| on_edge(piece[0], extent).0);
            let passed = left_at as usize + 1..=(left_at + ahead(rejoins)) as usize;
            ring.extend([end].into_iter().chain(passed.map(|it| corners[it % 4])).chain([rejoins]));
            let Some(piece) = next else { break };
            ring.extend(piece);
        }
        rings.push(ring);
    }
    rings
}
