//! The rules again, slowly, from nothing but a view and the descriptions of the tiles.

use std::collections::{BTreeMap, BTreeSet};

use bastide_carcassonne::{Cell, Kind, Point, Tile, TileSpec, View, tile_set};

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
        Self { view, specs: tile_set(), grid: grid.collect() }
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

    /// Whether every edge matches, on a cell of the frontier.
    pub fn fits(&self, tile: Tile, cell: Cell, rot: u8) -> bool {
        [1, 4, 7, 10].into_iter().all(|edge| {
            let (beside, facing) = across((cell, edge));
            let matches = |&other| self.edge(other, facing) == self.edge((tile, rot), edge);
            self.grid.get(&beside).is_none_or(matches)
        })
    }

    pub fn dead_cells(&self) -> Vec<Cell> {
        let gone = self.view.board.iter().map(|laid| &laid.tile).chain(&self.view.discarded);
        let unplayed = |spec: &&TileSpec| {
            gone.clone().filter(|&&tile| tile == spec.id).count() < spec.count.into()
        };
        let tiles: Vec<_> = self.specs.iter().filter(unplayed).map(|spec| spec.id).collect();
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

    /// What the farmers earn each seat when every finished city pays 4 once.
    pub fn first_edition_farm_scores(&self) -> Vec<u32> {
        let players = self.view.players as usize;
        let mut farmers_by_city = BTreeMap::new();
        for farmer in self.view.followers.iter().filter(|it| it.kind == Kind::Field) {
            let field =
                self.flood((Cell { x: farmer.x, y: farmer.y }, farmer.at.unwrap() as usize));
            let touched = field.into_iter().flat_map(|spot| self.segment(spot).unwrap().1);
            for city in touched.map(|spot| self.flood(spot)).collect::<BTreeSet<_>>() {
                if city.iter().all(|&spot| self.grid.contains_key(&across(spot).0)) {
                    farmers_by_city.entry(city).or_insert(vec![0; players])[farmer.seat.index()] +=
                        1;
                }
            }
        }
        let leads = |farmers: &[u32], seat: usize| farmers.iter().max() == Some(&farmers[seat]);
        let cities = |seat| farmers_by_city.values().filter(|it| leads(it, seat)).count() as u32;
        (0..players).map(|seat| 4 * cities(seat)).collect()
    }
}
