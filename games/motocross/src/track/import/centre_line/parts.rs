//! Joins the lines of a file into one, or takes the one that the user chose.

use super::Vertex;
use crate::track::import::crs::{degree_m, near};

/// The most lines that are joined.
const PARTS: usize = 2000;
/// Lines whose ends are farther apart than this do not continue each other.
const JOINT_M: f64 = 50.0;
/// A line is a loop if its ends are nearer to each other than this share of its length.
const LOOP_GAP: f64 = 0.2;

/// Lines that follow on from each other, in any order and either direction, become one.
pub(super) fn join(
    mut lines: Vec<Vec<Vertex>>,
    is_degrees: bool,
    part: Option<usize>,
) -> Result<Vec<Vertex>, String> {
    lines.retain(|it| !it.is_empty());
    let count = lines.len();
    if count == 0 {
        return Err("it has no line and no points".into());
    }
    if let Some(part) = part {
        let chosen = part.checked_sub(1).and_then(|it| lines.into_iter().nth(it));
        return chosen.ok_or_else(|| format!("--part is {part}, and its lines are 1 to {count}"));
    }
    let distance_m = |from: &Vertex, to: &Vertex| {
        let ([ax, ay], [bx, by]) = (from.at, to.at);
        let ([x_m, y_m], bx) =
            if is_degrees { (degree_m(ay), near(bx, ax)) } else { ([1.0; 2], bx) };
        ((bx - ax) * x_m).hypot((by - ay) * y_m)
    };
    let is_loop = |line: &&Vec<Vertex>| {
        let length_m: f64 = line.windows(2).map(|it| distance_m(&it[0], &it[1])).sum();
        distance_m(&line[0], &line[line.len() - 1]) < LOOP_GAP * length_m
    };
    let separate =
        || format!("it has {count} separate lines; choose one with --part, from 1 to {count}");
    if count > PARTS || lines.iter().filter(is_loop).count() > 1 {
        return Err(separate());
    }
    let mut joined = lines.remove(0);
    while !lines.is_empty() {
        // Each line may follow or precede what is joined so far, as it is or reversed.
        let ways = [(false, false), (false, true), (true, false), (true, true)];
        let joints = lines.iter().enumerate().flat_map(|(index, line)| {
            ways.map(|(precedes, reversed)| {
                let ours = if precedes { 0 } else { joined.len() - 1 };
                let theirs = if precedes == reversed { 0 } else { line.len() - 1 };
                (distance_m(&joined[ours], &line[theirs]), index, precedes, reversed)
            })
        });
        let joints: Vec<_> = joints.filter(|it| it.0 <= JOINT_M).collect();
        // Following comes first, so that the file's first point stays the start.
        let best = joints.into_iter().min_by(|a, b| a.2.cmp(&b.2).then(a.0.total_cmp(&b.0)));
        let (_, index, precedes, reversed) = best.ok_or_else(separate)?;
        let mut line = lines.remove(index);
        if reversed {
            line.reverse();
        }
        let at = if precedes { 0 } else { joined.len() };
        joined.splice(at..at, line);
    }
    Ok(joined)
}
