//! A piece of land with four corners.

use glam::Vec2;

/// Its corners run anticlockwise. The side from the first to the second is its front.
#[derive(Clone, Copy)]
pub(super) struct Plot(pub [Vec2; 4]);

impl Plot {
    /// The point at these shares of the way along its front, and back from it.
    pub fn at(&self, along: f32, back: f32) -> Vec2 {
        let [a, b, c, d] = self.0;
        a.lerp(b, along).lerp(d.lerp(c, along), back)
    }

    /// The length of its front, and its depth.
    pub fn size_m(&self) -> Vec2 {
        let span = |a: Vec2, b| a.distance(b);
        Vec2::new(
            span(self.at(0.0, 0.5), self.at(1.0, 0.5)),
            span(self.at(0.5, 0.0), self.at(0.5, 1.0)),
        )
    }

    /// The part between two shares of its front, and two of its depth.
    pub fn part(&self, [left, right]: [f32; 2], [near, far]: [f32; 2]) -> Self {
        Self([(left, near), (right, near), (right, far), (left, far)].map(|(x, y)| self.at(x, y)))
    }

    /// The same land with its next side as the front.
    pub fn turned(mut self) -> Self {
        self.0.rotate_left(1);
        self
    }

    /// What is left when each side moves in by so much, the front first.
    pub fn inset(&self, by_m: [f32; 4]) -> Self {
        let side = |index: usize| {
            let way = (self.0[(index + 1) % 4] - self.0[index]).normalize();
            (self.0[index] + way.perp() * by_m[index], way)
        };
        Self(std::array::from_fn(|corner| {
            let ((a, a_way), (b, b_way)) = (side((corner + 3) % 4), side(corner));
            a + a_way * (b - a).perp_dot(b_way) / a_way.perp_dot(b_way)
        }))
    }
}
