//! The rules again, slowly, from nothing but a view and the descriptions of the tiles.

use std::collections::{BTreeMap, BTreeSet};

use bastide_carcassonne::{Cell, Kind, Piece, Point, Tile, TileSpec, View};

/// A point on the rim of the tile in a cell, counted clockwise from NNW.
type Spot = (Cell, usize);

pub struct Oracle<'a> {
    view: &'a View,
    specs: Vec<TileSpec>,
    grid: BTreeMap<Cell, (Tile, u8)>,
}

fn across((Cell { x, y }, point): Spot) -> Spot {
    let side = point / 3;
    let (dx, dy) = [(0, 1), (1, 0), (0, -1), (-1, 0)][side];
    (Cell { x: x + dx, y: y + dy }, (side + 2) % 4 * 3 + 2 - point % 3)
}

fn turned(points: &[Point], cell: Cell, rot: u8) -> Vec<Spot> {
    points.iter().map(|&point| (cell, (point as usize + 3 * usize::from(rot)) % 12)).collect()
}

impl<'a> Oracle<'a> {
    pub fn new(view: &'a View) -> Self {
        let grid = view.board.iter().map(|it| (Cell { x: it.x, y: it.y }, (it.tile, it.rot)));
        Self {
            view,
            specs: Tile::ALL.iter().map(|tile| tile.spec()).collect(),
            grid: grid.collect(),
        }
    }

    fn edge(&self, (tile, rot): (Tile, u8), point: usize) -> Kind {
        let edges = self.specs[tile as usize].edges;
        [edges.n, edges.e, edges.s, edges.w][(point / 3 + 4 - usize::from(rot)) % 4]
    }

    /// The empty cells beside a tile.
    pub fn frontier(&self) -> BTreeSet<Cell> {
        let around = |&cell| [1, 4, 7, 10].map(|edge| across((cell, edge)).0);
        self.grid.keys().flat_map(around).filter(|cell| !self.grid.contains_key(cell)).collect()
    }

    /// The quarter turns that the river makes on a tile, if a tile before it has brought it there.
    fn bend(&self, tile: Tile, cell: Cell, rot: u8) -> Option<usize> {
        let river = turned(&self.specs[tile as usize].river, cell, rot);
        let inflow = river.iter().find(|&&spot| self.grid.contains_key(&across(spot).0))?;
        let outflow = river.iter().find(|&spot| spot != inflow);
        Some(outflow.map_or(0, |outflow| (outflow.1 + 18 - inflow.1) / 3 % 4))
    }

    /// Whether a river tile goes on from the last one, and does not bend as that did.
    fn flows(&self, tile: Tile, cell: Cell, rot: u8) -> bool {
        let last = self.view.board.last().unwrap();
        let before = self.bend(last.tile, Cell { x: last.x, y: last.y }, last.rot);
        let river = turned(&self.specs[tile as usize].river, cell, rot);
        river.is_empty()
            || self.bend(tile, cell, rot).is_some_and(|it| it == 0 || Some(it) != before)
    }

    /// Whether every edge matches, on a cell of the frontier.
    pub fn fits(&self, tile: Tile, cell: Cell, rot: u8) -> bool {
        self.flows(tile, cell, rot)
            && [1, 4, 7, 10].into_iter().all(|edge| {
                let (beside, facing) = across((cell, edge));
                let matches = |&other| self.edge(other, facing) == self.edge((tile, rot), edge);
                self.grid.get(&beside).is_none_or(matches)
            })
    }

    /// For a view with the aids.
    pub fn dead_cells(&self) -> Vec<Cell> {
        let left = self.view.remaining.iter().filter(|it| *it.1 > 0).map(|it| *it.0);
        let tiles: Vec<_> = left.chain(self.view.tile).collect();
        let alive = |cell| tiles.iter().any(|&tile| (0..4).any(|rot| self.fits(tile, cell, rot)));
        self.frontier().into_iter().filter(|&cell| !alive(cell)).collect()
    }

    /// The city or field segment at `spot`, and one spot of each city that it touches.
    fn segment(&self, spot: Spot) -> Option<(Vec<Spot>, Vec<Spot>)> {
        let &(tile, rot) = self.grid.get(&spot.0)?;
        let spec = &self.specs[tile as usize];
        let city = |index: usize| turned(&spec.cities[index].edges, spot.0, rot);
        let cities = (0..spec.cities.len()).map(|index| (city(index), Vec::new()));
        let fields = spec.fields.iter().map(|field| {
            let touched = field.cities.iter().map(|&index| city(index.into())[0]);
            (turned(&field.half_edges, spot.0, rot), touched.collect())
        });
        cities.chain(fields).find(|(spots, _)| spots.contains(&spot))
    }

    /// Every spot of the city or field at `start`.
    fn flood(&self, start: Spot) -> BTreeSet<Spot> {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
        while let Some(spot) = waiting.pop() {
            let spots = self.segment(spot).into_iter().flat_map(|(spots, _)| spots);
            waiting.extend(spots.filter(|&spot| seen.insert(spot)).map(across));
        }
        seen
    }

    /// One spot of each city that the field of a piece touches.
    fn cities_beside(&self, cell: Cell, at: Option<Point>) -> Vec<Spot> {
        let Some(at) = at else {
            let (tile, rot) = self.grid[&cell];
            let spec = &self.specs[tile as usize];
            let enclosed = spec.fields.iter().find(|field| field.half_edges.is_empty()).unwrap();
            let city = |&index: &u8| turned(&spec.cities[usize::from(index)].edges, cell, rot)[0];
            return enclosed.cities.iter().map(city).collect();
        };
        let field = self.flood((cell, at as usize));
        field.into_iter().flat_map(|spot| self.segment(spot).unwrap().1).collect()
    }

    /// What the farmers earn each seat when every finished city pays 4 once, or 5 with a pig.
    pub fn first_edition_farm_scores(&self) -> Vec<u32> {
        let mut farmers_by_city = BTreeMap::<_, Vec<_>>::new();
        for farmer in self.view.followers.iter().filter(|it| it.kind == Kind::Field) {
            let touched = self.cities_beside(Cell { x: farmer.x, y: farmer.y }, farmer.at);
            for city in touched.into_iter().map(|spot| self.flood(spot)).collect::<BTreeSet<_>>() {
                if city.iter().all(|&spot| self.grid.contains_key(&across(spot).0)) {
                    farmers_by_city.entry(city).or_default().push(farmer);
                }
            }
        }
        let mut scores = vec![0; self.view.players as usize];
        for farmers in farmers_by_city.values() {
            let pieces =
                |seat| farmers.iter().filter(move |it| it.seat.index() == seat).map(|it| it.piece);
            let votes = Vec::from_iter(
                (0..scores.len()).map(|seat| pieces(seat).map(Piece::votes).sum::<u8>()),
            );
            for seat in (0..votes.len()).filter(|&seat| votes.iter().max() == Some(&votes[seat])) {
                scores[seat] += 4 + u32::from(pieces(seat).any(|it| it == Piece::Pig));
            }
        }
        scores
    }
}
