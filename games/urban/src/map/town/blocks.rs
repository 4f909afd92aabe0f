//! Fills the blocks between a generated town's streets.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{Plot, Town};
use crate::map::{Ground, Service, Shape, Trade, halls::Hall};

const HOUSE_FRONT_M: [f32; 2] = [7.0, 13.0];
const HOUSE_DEPTH_M: [f32; 2] = [9.0, 13.0];
const SHOPS: [Trade; 8] = [
    Trade::Food,
    Trade::Food,
    Trade::Food,
    Trade::Commerce,
    Trade::Commerce,
    Trade::Health,
    Trade::Culture,
    Trade::Transport,
];

impl Town {
    /// Builds on a plot that is so many blocks from the market. Gives what kind of place it is, if
    /// it is more than houses.
    pub fn block(&mut self, mut plot: Plot, from_market: usize) -> Option<&'static str> {
        if self.dice.chance(0.5) {
            plot = plot.turned();
        }
        let trade = 0.3 / (from_market as f64).max(1.0).sqrt();
        match self.index(0, 99) {
            _ if from_market == 0 => return Some(self.market(plot)),
            0..10 => return Some(self.park(plot)),
            10..16 => return Some(self.close(plot)),
            16..28 => return Some(self.square(plot, trade)),
            28..44 => self.terraces(plot, trade),
            _ => self.courtyard(plot, trade),
        }
        None
    }

    fn serve(&mut self, trade: Trade, at: Vec2) {
        self.plan.details.services.push(Service { trade, name: None, at });
    }

    fn building(&mut self, plot: Plot) {
        self.paint(Ground::Building, &plot.0);
        self.plan.details.buildings += 1;
    }

    fn hall(&mut self, plot: Plot, locked: bool) {
        self.building(plot);
        self.plan.halls.push(Hall { ring: plot.0.into(), locked });
    }

    fn pool(&mut self, middle: Vec2, radius_m: f32, wobble: f32) {
        let phase = self.dice.between([0.0, TAU]);
        let shore = (0..20).map(|step| step as f32 / 20.0 * TAU).map(|angle| {
            middle
                + Vec2::from_angle(angle) * radius_m * (1.0 + wobble * (2.0 * angle + phase).sin())
        });
        self.paint(Ground::Water, &shore.collect::<Vec<_>>());
    }

    /// A row of houses along a plot's front, as far as `along` goes. Some have a shop.
    fn houses(&mut self, plot: Plot, along: [f32; 2], trade: f64) {
        let (size_m, mut left) = (plot.size_m(), along[0]);
        while left < along[1] {
            let mut right = left + self.dice.between(HOUSE_FRONT_M) / size_m.x;
            if right + HOUSE_FRONT_M[0] / size_m.x > along[1] {
                right = along[1];
            }
            let depth = self.dice.between(HOUSE_DEPTH_M) / size_m.y;
            self.building(plot.part([left, right], [0.0, depth.min(1.0)]));
            if self.dice.chance(trade) {
                let shop = SHOPS[self.index(0, SHOPS.len() - 1)];
                self.serve(shop, plot.at((left + right) / 2.0, -1.0 / size_m.y));
            }
            left = right;
        }
    }

    fn trees(&mut self, plot: Plot, count: usize) {
        for _ in 0..count {
            let tree = plot.at(self.dice.between([0.05, 0.95]), self.dice.between([0.05, 0.95]));
            self.plan.trees.push(tree);
        }
    }

    /// Houses round a yard, with passages into it. Some yards have a locked storehouse.
    fn courtyard(&mut self, mut plot: Plot, trade: f64) {
        let yard = plot.inset([HOUSE_DEPTH_M[1] + 2.5; 4]);
        if yard.size_m().min_element() > 12.0 && self.dice.chance(0.45) {
            let half = 4.5 / yard.size_m();
            self.hall(yard.part([0.5 - half.x, 0.5 + half.x], [0.5 - half.y, 0.5 + half.y]), true);
        } else if plot.size_m().min_element() > 36.0 {
            self.paint(Ground::Grass, &yard.0);
            self.trees(yard, 3);
        }
        self.plan.details.courtyards += 1;
        for side in 0..4 {
            let size_m = plot.size_m();
            self.houses(plot, [0.0, 1.0 - HOUSE_DEPTH_M[0] / size_m.x], trade);
            if side == 0 || self.dice.chance(0.35) {
                let along = self.dice.between([0.42, 0.58]);
                let ends =
                    [0.0, (HOUSE_DEPTH_M[1] - 1.0) / size_m.y].map(|back| plot.at(along, back));
                self.plan.passages.push(Shape::line(Ground::Passage, 3.0, &ends));
            }
            plot = plot.turned();
        }
    }

    /// Two narrow blocks with an alley between them.
    fn terraces(&mut self, plot: Plot, trade: f64) {
        let (cut, half) = (self.dice.between([0.44, 0.56]), 2.0 / plot.size_m().y);
        for back in [[0.0, cut - half], [cut + half, 1.0]] {
            let strip = plot.part([0.0, 1.0], back);
            self.paint(Ground::Grass, &strip.inset([1.0; 4]).0);
            self.houses(strip, [0.0, 1.0], trade);
            self.houses(strip.turned().turned(), [0.0, 1.0], trade);
        }
    }

    fn park(&mut self, plot: Plot) -> &'static str {
        self.paint(Ground::Grass, &plot.0);
        self.paint(Ground::Wood, &plot.part([0.25, 0.75], [0.03, 0.2]).0);
        let middle = plot.at(self.dice.between([0.4, 0.6]), self.dice.between([0.4, 0.5]));
        plot.0.iter().for_each(|&corner| self.draw(Ground::Path, 2.5, &[corner, middle]));
        if self.dice.chance(0.7) {
            self.pool(plot.at(0.5, 0.8), plot.size_m().min_element() * 0.13, 0.25);
        }
        self.trees(plot.part([0.25, 0.75], [0.0, 0.22]), 9);
        self.trees(plot, 14);
        self.serve(Trade::Street, middle);
        "Park"
    }

    /// A hall that stands in its own green.
    fn close(&mut self, plot: Plot) -> &'static str {
        self.paint(Ground::Grass, &plot.0);
        self.draw(Ground::Path, 3.0, &[plot.at(0.0, 0.5), plot.at(1.0, 0.5)]);
        self.draw(Ground::Path, 3.0, &[plot.at(0.5, 0.0), plot.at(0.5, 1.0)]);
        self.hall(plot.part([0.18, 0.82], [0.32, 0.68]), false);
        [[0.0, 0.22], [0.78, 1.0]]
            .iter()
            .for_each(|&back| self.trees(plot.part([0.0, 1.0], back), 5));
        self.serve(Trade::Culture, plot.at(0.5, 0.5));
        "Close"
    }

    fn square(&mut self, plot: Plot, trade: f64) -> &'static str {
        self.paint(Ground::Square, &plot.0);
        self.houses(plot, [0.0, 1.0], trade);
        let side = plot.turned();
        self.houses(side, [HOUSE_DEPTH_M[0] / side.size_m().x, 1.0], trade);
        self.pool(plot.at(0.4, 0.62), 2.5, 0.0);
        self.plan.trees.extend([0.1, 0.3, 0.5, 0.7].map(|along| plot.at(along, 0.92)));
        self.serve(Trade::Food, plot.at(0.55, 0.45));
        "Square"
    }

    fn market(&mut self, plot: Plot) -> &'static str {
        self.paint(Ground::Square, &plot.0);
        self.hall(plot.part([0.22, 0.78], [0.1, 0.42]), false);
        self.pool(plot.at(0.5, 0.7), 3.5, 0.0);
        self.serve(Trade::Commerce, plot.at(0.5, 0.26));
        for (index, along) in [0.12, 0.3, 0.7, 0.88].into_iter().enumerate() {
            self.serve(SHOPS[index + 1], plot.at(along, 0.6));
            self.plan.trees.push(plot.at(along, 0.92));
        }
        "Market"
    }
}
