//! A G-network: queues whose customers move on by chance, and are removed by negative customers.

/// The loads have settled when none changes by more than this share in a sweep.
const TOLERANCE: f32 = 1e-5;
const MOST_SWEEPS: usize = 200;

/// A queue, by its number.
#[derive(Clone, Copy)]
pub(super) struct Queue(usize);

/// What one queue sends to another, for each unit of its own load.
struct Link {
    from: usize,
    to: usize,
    positive: f32,
    negative: f32,
}

#[derive(Default)]
pub(super) struct GNetwork {
    /// For each queue, the rate at which customers come from outside, and that at which it serves.
    rates: Vec<(f32, f32)>,
    links: Vec<Link>,
}

/// The steady state.
pub(super) struct Solution {
    /// For each queue, the rates at which customers leave it served, and are removed from it.
    flows: Vec<(f32, f32)>,
}

impl GNetwork {
    /// Adds a queue that takes `service_s` for a customer, and gets `arrivals` from outside.
    pub fn queue(&mut self, arrivals: f32, service_s: f32) -> Queue {
        self.rates.push((arrivals, service_s.recip()));
        Queue(self.rates.len() - 1)
    }

    /// Has a customer that `from` has served go on to `to` with this probability.
    pub fn route(&mut self, Queue(from): Queue, Queue(to): Queue, probability: f32) {
        let positive = self.rates[from].1 * probability;
        self.links.push(Link { from, to, positive, negative: 0.0 });
    }

    /// Has `from` send so many negative customers to `to` for each customer that it serves.
    pub fn fire(&mut self, Queue(from): Queue, Queue(to): Queue, count: f32) {
        let negative = self.rates[from].1 * count;
        self.links.push(Link { from, to, positive: 0.0, negative });
    }

    /// Iterates `load = positive arrivals / (service + negative arrivals)` to its fixed point.
    pub fn solve(mut self) -> Solution {
        self.links.sort_by_key(|link| link.to);
        let (mut loads, mut flows) = (vec![0.0; self.rates.len()], Vec::new());
        for _ in 0..MOST_SWEEPS {
            let (mut links, mut is_settled) = (self.links.iter().peekable(), true);
            flows.clear();
            for (queue, &(mut positive, service)) in self.rates.iter().enumerate() {
                let mut negative = 0.0;
                while let Some(link) = links.next_if(|link| link.to == queue) {
                    positive += link.positive * loads[link.from];
                    negative += link.negative * loads[link.from];
                }
                let load = positive / (service + negative);
                is_settled &= (load - loads[queue]).abs() <= TOLERANCE * load.max(TOLERANCE);
                loads[queue] = load;
                flows.push((load * service, load * negative));
            }
            if is_settled {
                break;
            }
        }
        Solution { flows }
    }
}

impl Solution {
    /// The rate at which customers leave a queue served.
    pub fn served(&self, Queue(queue): Queue) -> f32 {
        self.flows[queue].0
    }

    /// The rate at which negative customers remove them from it.
    pub fn removed(&self, Queue(queue): Queue) -> f32 {
        self.flows[queue].1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_queues_that_fire_at_each_other_settle_at_the_root_of_their_equation() {
        // Each load is 1 / (1 + 2 × the other's), so both are a half.
        let mut network = GNetwork::default();
        let [a, b] = [(); 2].map(|()| network.queue(1.0, 1.0));
        network.fire(a, b, 2.0);
        network.fire(b, a, 2.0);
        let solution = network.solve();
        for flow in [solution.served(a), solution.served(b), solution.removed(a)] {
            assert!((flow - 0.5).abs() < 1e-4, "{flow}");
        }
    }

    #[test]
    fn customers_who_are_routed_back_are_served_again() {
        let mut network = GNetwork::default();
        let (a, b) = (network.queue(0.1, 2.0), network.queue(0.0, 0.5));
        network.route(a, b, 1.0);
        network.route(b, a, 0.75);
        assert!((network.solve().served(b) - 0.4).abs() < 1e-4);
    }
}
