//! Three nodes, their players, the faults, and what must hold through them.

use std::time::Duration;

use bastide_protocol::{Body, Dice, Encoding, MatchId, PlayerId, Seat, Seed, Setup, Viewer};
use bastide_store::NodeId;

use crate::lobby::queue::Queue;

use super::{
    node::{Node, Scene},
    player::Player,
    store::{Log, Store},
    subject::Subject,
};

const STEP: Duration = Duration::from_millis(100);
/// With faults, and then without.
const STEPS: [u32; 2] = [250, 150];
const PLAYERS: usize = 4;

/// What has happened, to show that it does.
#[derive(Debug, Default)]
pub struct Tally {
    pub commands: u64,
    pub take_overs: u64,
    pub hand_overs: u64,
    pub fenced_writes: u64,
    pub border_crossings: u64,
    /// Ticks in which a node that held regions failed.
    pub broken_rounds: u64,
}

impl Tally {
    pub fn and(self, other: Self) -> Self {
        Self {
            commands: self.commands + other.commands,
            take_overs: self.take_overs + other.take_overs,
            hand_overs: self.hand_overs + other.hand_overs,
            fenced_writes: self.fenced_writes + other.fenced_writes,
            border_crossings: self.border_crossings + other.border_crossings,
            broken_rounds: self.broken_rounds + other.broken_rounds,
        }
    }
}

pub struct World<G: Subject> {
    now: Duration,
    dice: Dice,
    store: Store<G>,
    nodes: [Node<G>; 3],
    players: [Player<G>; PLAYERS],
    /// The queue, and the node that has it.
    queue: (Queue<usize>, Option<NodeId>),
    tally: Tally,
}

impl<G: Subject> World<G> {
    pub fn new(seed: u64, is_fenced: bool) -> Self {
        Self {
            now: Duration::ZERO,
            dice: Seed::from_number(seed).dice(0),
            store: Store::new(is_fenced),
            nodes: [(); 3].map(|()| Node::new()),
            players: [(); PLAYERS].map(|()| Player::new()),
            queue: (Queue::new(2), None),
            tally: Tally::default(),
        }
    }

    pub fn run(mut self) -> Tally {
        for step in 0..STEPS[0] + STEPS[1] {
            self.now += STEP;
            let is_lively = step < STEPS[0];
            if is_lively {
                self.strike();
            }
            self.pair();
            let Self { now, dice, store, nodes, players, tally, .. } = &mut self;
            let mut scene = Scene { now: *now, dice, store, players, tally, is_lively };
            nodes
                .iter_mut()
                .filter(|it| *now >= it.frozen_until)
                .for_each(|it| it.step(&mut scene));
            players.iter_mut().for_each(|player| player.listen(dice));
            for index in 0..store.logs.len() {
                let owners = nodes.iter().filter(|node| node.owns(index, *now)).count();
                assert!(owners <= 1, "match {index} has {owners} owners at {now:?}");
            }
        }
        self.audit();
        self.tally
    }

    fn strike(&mut self) {
        let (until, node) = (self.now + STEP * self.dice.below(70), self.dice.below(3) as usize);
        let node = &mut self.nodes[node];
        match self.dice.below(120) {
            0 => {
                *node = Node::new();
                node.frozen_until = until;
            }
            1 | 2 => node.frozen_until = until,
            3 => node.cut_until = until,
            4 => self.store.away_until = self.now + (until - self.now) / 2,
            5 => drop(self.store.nodes.get_mut(&node.id).map(|row| row.draining ^= true)),
            _ => {}
        }
    }

    /// The eldest node makes matches of those who wait. A new one starts with an empty queue.
    fn pair(&mut self) {
        let leader = self.store.nodes.keys().next().copied();
        let is_able = |it: &&Node<G>| {
            Some(it.id) == leader
                && self.now >= it.frozen_until.max(it.cut_until).max(self.store.away_until)
        };
        let Some(node) = self.nodes.iter().find(is_able).map(|node| node.id) else { return };
        if self.queue.1.replace(node) != Some(node) {
            self.queue.0 = Queue::new(2);
            for number in (0..PLAYERS).filter(|&it| self.players[it].place.is_none()) {
                let rating = 1300 + self.dice.below(400) as i32;
                self.queue.0.enter(PlayerId(number as u64), rating, number, self.now);
            }
        }
        for group in self.queue.0.poll_groups(self.now, |_, _| true) {
            let (index, seed) =
                (self.store.logs.len(), Seed::from_number(self.dice.below(1000).into()));
            for (seat, &number) in (0..).zip(&group) {
                let earlier = self.players[number].place.replace((index, Seat(seat)));
                assert_eq!(earlier, None, "a player is paired twice");
            }
            let setup = Setup::new(MatchId::from_bits(index as u64), G::options(), 2, seed);
            let players = group.into_iter().map(|number| PlayerId(number as u64)).collect();
            self.store.logs.push(Log { setup, node, players, entries: Vec::new(), snapshot: None });
        }
    }

    fn audit(&mut self) {
        for (number, player) in self.players.iter_mut().enumerate() {
            let (index, seat) = player.place.expect("every player has been paired");
            let log = &self.store.logs[index];
            assert_eq!(log.players[seat.index()], PlayerId(number as u64));
            let owner = self.nodes.iter().find(|node| node.owns(index, self.now));
            let post = &owner.expect("every match has an owner again").hosts[&index].post;
            let mut viewer = Viewer::new(Some(seat), Encoding::Binary);
            let view = post.announce(&viewer, self.now).unwrap().unwrap().view.unwrap();
            viewer.after = player.replica.last();
            player.hear(&post.announce(&viewer, self.now).unwrap().unwrap());

            let visible = log.entries.iter().filter(|it| it.audience.includes(Some(seat)));
            assert!(
                visible.map(|it| &it.entry).eq(&player.heard),
                "what was announced is not the log"
            );
            assert!(player.replica.view() == Some(&view.decode().unwrap()), "a replica differs");
            let is_own =
                |body: &Body<_>| matches!(body, Body::Moved { seat: it, .. } if *it == seat);
            let moves = log.entries.iter().filter(|it| is_own(&it.entry.body));
            let stored: Vec<_> = moves.map(|it| (it.proposal.unwrap(), it.entry.seq)).collect();
            assert!(
                stored.iter().map(|it| it.0).eq(0..stored.len() as u64),
                "a command is doubled"
            );
            let promised = stored.iter().map(|it| &it.1).take(player.accepted.len());
            assert!(promised.eq(&player.accepted), "an accepted command is lost");
            self.tally.commands += player.accepted.len() as u64;
            log.snapshot.iter().for_each(|it| G::audit(&log.setup, it, &[Seat(0), Seat(1)]));
        }
    }
}
