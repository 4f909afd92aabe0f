//! Axial lines and their measures, on plans that can be worked out by hand and on irregular ones.

use std::collections::HashSet;

use bastide_protocol::Seed;
use bastide_urban::{
    Map, Vec2,
    map::syntax::{AxialLine, Radius, Syntax},
};
use glam::{DVec2, IVec2};

use crate::play::{TOWN, drawn};

/// So many streets from west to east and from south to north, with a street all round.
fn lattice([rows, columns]: [i32; 2], street: i32, block: i32) -> Map {
    let side = |count| count * (street + block) - block;
    drawn(side(columns), side(rows), |x, y| [x, y].iter().all(|it| it % (street + block) >= street))
}

fn comb(teeth: i32, street: i32) -> Map {
    drawn((3 * teeth - 2) * street, 5 * street, |x, y| x % (3 * street) >= street && y >= street)
}

fn noise(side: i32, seed: u64) -> Map {
    let dice = &mut Seed::from_number(seed).dice(0);
    let walls =
        Vec::from_iter((0..side * side).map(|_| dice.chance(0.05 + 0.05 * (seed % 6) as f64)));
    drawn(side, side, |x, y| walls[(y * side + x) as usize])
}

/// Connectivity, total depth, integration and that at radius 3, to three places, by total depth.
fn figures(map: &Map) -> Vec<(u32, u32, f64, f64)> {
    let rounded = |it: f64| (it * 1e3).round() / 1e3;
    let of = |it: &AxialLine| {
        (it.connectivity, it.total_depth, rounded(it.integration), rounded(it.integration_r3))
    };
    let mut all = Vec::from_iter(map.syntax().lines.iter().map(of));
    all.sort_by_key(|it| it.1);
    all
}

fn along(line: &AxialLine, step_m: f64) -> impl Iterator<Item = Vec2> {
    let (from, steps) = (DVec2::from(line.from), (line.length_m() / step_m).ceil() as u32);
    let to = DVec2::from(line.to);
    (0..=steps).map(move |it| from.lerp(to, f64::from(it) / f64::from(steps)).as_vec2())
}

#[test]
fn a_straight_street_is_one_line_whatever_its_width() {
    for street in [1, 2, 3, 4, 7, 12] {
        let (side, middle) = (7 * street, 3 * street..4 * street);
        let plans = [
            ("corridor", drawn(side, street, |_, _| false), 1),
            ("slant", drawn(120, 60, |x, y| !(0..=street + 1).contains(&(y - x * 3 / 10))), 1),
            ("cross", drawn(side, side, |x, y| !middle.contains(&x) && !middle.contains(&y)), 2),
            ("T", drawn(side, side, |x, y| !middle.contains(&x) && y >= street), 2),
            ("L", drawn(side, side, |x, y| x >= street && y >= street), 2),
            ("ring", lattice([2, 2], street, 5 * street), 4),
            ("comb", comb(5, street), 6),
            ("lattice", lattice([4, 5], street, 9), 9),
            ("lattice of posts", lattice([4, 5], street, 1), 9),
        ];
        for (name, map, count) in plans {
            assert_eq!(map.syntax().lines.len(), count, "{name}, {street} wide");
        }
    }
}

#[test]
fn a_lattice_has_the_figures_that_were_worked_out_by_hand() {
    // 3 rows and 4 columns, so k = 7 and D = 2 (7 (log2 3 - 1) + 1) / (6 * 5) = 0.33965.
    // A row meets 4 columns, and is 2 steps from 2 rows: 8. MD = 8/6, RA = 2 (2/6) / 5 = 0.13333.
    // A column meets 3 rows, and is 2 steps from 3 columns: 9. MD = 9/6, RA = 2 (3/6) / 5 = 0.2.
    let map = lattice([3, 4], 3, 10);
    let (row, column) = ((4, 8, 2.547, 2.547), (3, 9, 1.698, 1.698));
    assert_eq!(figures(&map), [vec![row; 3], vec![column; 4]].concat());
    // Two kinds of line make two points, which lie on one straight line.
    assert!((map.syntax().intelligibility - 1.0).abs() < 1e-9);
}

#[test]
fn a_zigzag_has_the_figures_that_were_worked_out_by_hand() {
    // Three rows, joined at the east and then at the west, are a chain of 5. D5 = 0.35199, D4 = 1/3.
    // The middle: 1+1+2+2 = 6, RA = 2 (6/4 - 1) / 3 = 1/3, so 1.056.
    // The next: 1+1+2+3 = 7, RA = 1/2, so 0.704. An end: 1+2+3+4 = 10, RA = 1, so 0.352.
    // Within 3 steps of an end are k = 4 lines: 1+2+3 = 6, RA = 2 (6/3 - 1) / 2 = 1, so 0.333.
    let map = drawn(20, 13, |x, y| y % 6 != 0 && x != if y < 6 { 19 } else { 0 });
    let (next, end) = ((2, 7, 0.704, 0.704), (1, 10, 0.352, 0.333));
    assert_eq!(figures(&map), [(2, 6, 1.056, 1.056), next, next, end, end]);
    // Integration is in proportion to 3, 2, 2, 1, 1, and connectivity is 2, 2, 2, 1, 1. About their
    // means the products sum to 1.6, and the squares to 2.8 and 1.2: r² = 1.6² / (2.8 * 1.2) = 16/21.
    assert!((map.syntax().intelligibility - 16.0 / 21.0).abs() < 1e-9);
}

#[test]
fn where_the_formula_has_no_value_a_stated_one_is_given() {
    // A spine with 4 teeth, so k = 5. A tooth: 1+2+2+2 = 7, so 0.704. The spine's 4 would make RA 0,
    // and counts as 4.5: RA = 2 (4.5/4 - 1) / 3 = 1/12, so 0.35199 * 12 = 4.224.
    assert_eq!(
        figures(&comb(4, 2)),
        [vec![(4, 4, 4.224, 4.224)], vec![(1, 7, 0.704, 0.704); 4]].concat()
    );
    // In a ring all four are alike: 1+1+2 = 4, RA = 2 (4/3 - 1) / 2 = 1/3 = D4.
    let ring = lattice([2, 2], 2, 9);
    assert_eq!(figures(&ring), [(2, 4, 1.0, 1.0); 4]);
    assert_eq!((ring.syntax().intelligibility, ring.syntax().synergy), (0.0, 0.0));
    assert_eq!(figures(&drawn(9, 9, |x, y| x != 4 && y != 4)), [(1, 1, 0.0, 0.0); 2]);
    for side in [1, 2, 50] {
        let room = drawn(side, side, |_, _| false);
        assert_eq!(figures(&room), [(0, 0, 0.0, 0.0)], "{side}");
        assert!(room.picture_of_integration(Radius::Three, 900.0).starts_with(b"\x89PNG"));
    }
}

fn assert_sound(map: &Map) {
    let lines = &map.syntax().lines;
    for line in lines {
        let mut points = along(line, 0.05);
        assert!(points.all(|at| map.network().is_in_streets(at)), "{line:?} leaves the streets");
    }
    let (mut seen, mut stack) = (HashSet::from([0]), vec![0]);
    while let Some(line) = stack.pop() {
        stack.extend(lines[line as usize].meets.iter().filter(|&&it| seen.insert(it)));
    }
    assert_eq!(seen.len(), lines.len(), "some lines cannot be reached");
}

/// Numbers the sets of squares that touch and are not `is_out`, from 1.
fn regions(size: IVec2, is_out: impl Fn(IVec2) -> bool) -> impl Fn(IVec2) -> usize {
    let index = move |at: IVec2| (at.y * size.x + at.x) as usize;
    let mut numbers = vec![0; size.element_product() as usize];
    for first in (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))) {
        let mut stack = vec![first];
        while let Some(at) = stack.pop() {
            if at == at.clamp(IVec2::ZERO, size - 1) && numbers[index(at)] == 0 && !is_out(at) {
                numbers[index(at)] = index(first) + 1;
                stack.extend((0..9).map(|it| at + IVec2::new(it % 3, it / 3) - 1));
            }
        }
    }
    move |at| numbers[index(at)]
}

#[test]
fn among_scattered_walls_the_lines_are_connected_and_go_round_every_block() {
    const FINE: i32 = 12;
    for seed in 0..12 {
        let map = noise(20, seed);
        assert_sound(&map);
        // With a border of one cell. Lines are drawn thick, in squares of a twelfth of a cell.
        let size = map.grid().size() + 2;
        let is_street = |cell: IVec2| map.network().is_in_streets(cell.as_vec2() - 0.5);
        let mut is_drawn = vec![false; (size * FINE).element_product() as usize];
        let index = |at: IVec2| (at.y * size.x * FINE + at.x) as usize;
        for at in map.syntax().lines.iter().flat_map(|line| along(line, 0.03)) {
            let at = ((at + 1.0) * FINE as f32).as_ivec2();
            [at, at + IVec2::X, at + IVec2::Y]
                .into_iter()
                .for_each(|it| is_drawn[index(it)] = true);
        }
        let (block, face) =
            (regions(size, is_street), regions(size * FINE, |at| is_drawn[index(at)]));
        let cells = (0..size.element_product()).map(|it| IVec2::new(it % size.x, it / size.x));
        let pairs =
            cells.filter(|&it| !is_street(it)).map(|it| [block(it), face(it * FINE + FINE / 2)]);
        let pairs = Vec::from_iter(pairs);
        let [blocks, faces] =
            [0, 1].map(|side| HashSet::<_>::from_iter(pairs.iter().map(|it| it[side])).len());
        assert!(blocks > 3 && faces == blocks, "seed {seed}: {blocks} blocks in {faces} rings");
    }
}

#[test]
fn a_towns_lines_are_few_and_in_sight_of_its_streets() {
    assert_sound(&TOWN);
    let (syntax, grid, network) = (TOWN.syntax(), TOWN.grid(), TOWN.network());
    assert!((100..300).contains(&syntax.lines.len()) && syntax.coverage > 0.98);
    let places = Vec::from_iter(network.streets().iter().map(|&it| network.place(it)));
    let is_served = |&&at: &&Vec2| {
        let foot = syntax.lines[syntax.line_at(grid, at).unwrap()].nearest(at);
        grid.reach(at, foot) == foot
    };
    assert!(places.iter().filter(is_served).count() * 100 > places.len() * 98);
    assert!(*syntax == Syntax::of(&Map::from_bytes(&TOWN.to_bytes()).unwrap()));
}

#[test]
fn of_a_map_that_is_past_a_limit_the_middle_is_analysed() {
    // 99 by 99 blocks.
    let map = lattice([100, 100], 1, 2);
    assert_sound(&map);
    assert!((0.1..0.9).contains(&map.syntax().coverage), "{}", map.syntax().coverage);
    let middle = map.grid().extent_m() / 2.0;
    assert!(map.syntax().lines.iter().any(|it| it.nearest(middle).distance(middle) < 3.0));
}

#[test]
fn a_grown_town_is_its_first_intelligible_candidate() {
    let score = |map: &Map| map.syntax().intelligibility;
    let [kept, replaced] =
        [6, 7].map(|seed| (Map::grown(seed, 1).unwrap(), Map::named(&seed.to_string()).unwrap()));
    assert!(score(&kept.0) >= Map::INTELLIGIBLE && kept.0.grid() == kept.1.grid());
    assert!(score(&replaced.0) < Map::INTELLIGIBLE && score(&replaced.1) >= Map::INTELLIGIBLE);
    // A built-in town stays as it is, although it would not pass.
    let castlemere = Map::named("castlemere").unwrap();
    assert!(
        score(&castlemere) < Map::INTELLIGIBLE
            && Map::named("3").unwrap().grid() == castlemere.grid()
    );
}
