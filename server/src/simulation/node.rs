//! One server. It does what the real one's tasks do, and each thing only at some of its chances, so
//! that a crash or a pause can fall between any two.

use std::{collections::BTreeMap, time::Duration};

use bastide_protocol::{Commit, Dice, Encoding, Epoch, Post, Proposal, Seq, Setup, Viewer};
use bastide_store::NodeId;

use crate::cluster::lease::{Lease, successor};

use super::{
    player::Player,
    store::Store,
    subject::{Engine, Subject},
    world::Tally,
};

const TERM: Duration = Duration::from_millis(2500);

struct PendingWrite<G: Subject> {
    commit: Option<Commit<G::Event>>,
    successor: Option<NodeId>,
    is_confirmed: bool,
}

pub struct Host<G: Subject> {
    pub post: Post<G>,
    engine: Engine<G>,
    owner: NodeId,
    epoch: Epoch,
    pending: Option<PendingWrite<G>>,
    /// A player's index, its proposal's id, and the entry.
    accepted: Vec<(usize, u64, Seq)>,
}

pub struct Node<G: Subject> {
    pub id: NodeId,
    lease: Lease,
    /// A renewal whose answer is on its way: when it was asked for, and the id that it gives.
    renewal: Option<(Duration, NodeId)>,
    serving: Vec<NodeId>,
    pub hosts: BTreeMap<usize, Host<G>>,
    pub frozen_until: Duration,
    pub cut_until: Duration,
}

/// What a node's step works on.
pub struct Scene<'a, G: Subject> {
    pub now: Duration,
    pub dice: &'a mut Dice,
    pub store: &'a mut Store<G>,
    pub players: &'a mut [Player<G>],
    pub tally: &'a mut Tally,
    /// Whether players still move.
    pub is_lively: bool,
}

impl<G: Subject> Host<G> {
    pub fn new(post: Post<G>, owner: NodeId, setup: &Setup<G::Options>) -> Self {
        let (engine, epoch) = (G::engine(setup), setup.epoch);
        Self { post, engine, owner, epoch, pending: None, accepted: Vec::new() }
    }

    fn is_handing_over(&self) -> bool {
        self.pending.as_ref().is_some_and(|pending| pending.successor.is_some())
    }

    /// A write needs no lease: it may have set out long before. Gives whether the host lives on.
    fn write(&mut self, index: usize, scene: &mut Scene<G>) -> bool {
        let Some(pending) = self.pending.as_mut().filter(|it| !it.is_confirmed) else {
            return true;
        };
        let is_stored =
            scene.store.write((index, self.epoch), pending.commit.as_ref(), pending.successor);
        scene.tally.fenced_writes += u64::from(!is_stored);
        // If the reply is lost, it is made again.
        pending.is_confirmed = scene.dice.chance(0.8);
        is_stored
    }

    fn work(&mut self, index: usize, successor: Option<NodeId>, scene: &mut Scene<G>) -> bool {
        let landed = self.pending.take_if(|pending| pending.is_confirmed);
        landed.iter().for_each(|_| self.post.handle_committed(scene.now));
        self.tell(index, scene);
        if landed.is_some_and(|pending| pending.successor.is_some()) {
            scene.tally.hand_overs += 1;
            return false;
        } else if !self.is_handing_over() && scene.is_lively {
            let counts = (self.engine)(&mut self.post, scene.now);
            scene.tally.border_crossings += counts.hand_overs;
            scene.tally.broken_rounds += counts.recalls;
            self.listen(index, scene);
        }
        if self.pending.is_none() {
            successor.inspect(|_| self.post.save_soon());
            let pending =
                PendingWrite { commit: self.post.poll_commit(), successor, is_confirmed: false };
            self.pending = Some(pending).filter(|it| it.commit.is_some() || it.successor.is_some());
        }
        true
    }

    fn listen(&mut self, index: usize, scene: &mut Scene<G>) {
        for (number, player) in scene.players.iter().enumerate() {
            let Some((_, seat)) = player.place.filter(|it| it.0 == index && scene.dice.chance(0.3))
            else {
                continue;
            };
            let id = player.accepted.len() as u64;
            match G::command() {
                None => drop(self.post.speak(seat).unwrap()),
                command => {
                    let proposal = Proposal { seat, id, turn: None, command, reasons: None };
                    self.accepted.push((number, id, self.post.propose(proposal).unwrap()));
                }
            }
        }
    }

    fn tell(&mut self, index: usize, scene: &mut Scene<G>) {
        let committed = self.post.committed();
        for (number, id, seq) in self.accepted.extract_if(.., |it| it.2 <= committed) {
            scene.dice.chance(0.8).then(|| scene.players[number].handle_answer(id, seq));
        }
        for player in scene.players.iter_mut().filter(|it| it.place.is_some_and(|it| it.0 == index))
        {
            let mut viewer = Viewer::new(player.place.map(|it| it.1), Encoding::Binary);
            viewer.after = player.replica.last();
            if self.post.has_news(&viewer) && scene.dice.chance(0.7) {
                player.link.extend(self.post.announce(&viewer, scene.now).unwrap());
            }
        }
    }
}

impl<G: Subject> Node<G> {
    pub fn new() -> Self {
        let (renewal, serving, hosts, frozen_until, cut_until) = Default::default();
        Self {
            id: NodeId(0),
            lease: Lease::new(TERM),
            renewal,
            serving,
            hosts,
            frozen_until,
            cut_until,
        }
    }

    pub fn is_leased(&self, now: Duration) -> bool {
        now < self.lease.until()
    }

    /// Whether it takes itself for the one who may speak for this match.
    pub fn owns(&self, index: usize, now: Duration) -> bool {
        let host = self.hosts.get(&index).filter(|it| it.owner == self.id && !it.is_handing_over());
        host.is_some() && self.is_leased(now)
    }

    pub fn step(&mut self, scene: &mut Scene<G>) {
        let now = scene.now;
        if let Some((asked, id)) = self.renewal.take() {
            self.id = id;
            self.lease.handle_renewal(asked, now);
        }
        let reaches = now >= self.cut_until.max(scene.store.away_until);
        if !reaches {
            self.lease.handle_failure();
        } else if scene.dice.chance(0.5) {
            self.beat(scene);
        }
        let (id, is_leased) = (self.id, self.is_leased(now));
        let drains = !self.serving.contains(&id);
        self.hosts.retain(|&index, host| {
            let successor = successor(scene.store.logs[index].setup.match_id, self.serving.clone());
            (!(reaches && scene.dice.chance(0.6)) || host.write(index, scene))
                && host.owner == id
                && (!is_leased || host.work(index, successor.filter(|_| drains), scene))
        });
    }

    fn beat(&mut self, Scene { now, store, tally, .. }: &mut Scene<G>) {
        let id = match store.nodes.get_mut(&self.id) {
            Some(row) => {
                row.renewed = *now;
                self.id
            }
            None => {
                self.lease.handle_failure();
                store.join(*now)
            }
        };
        self.renewal = Some((*now, id));
        store.nodes.retain(|_, row| !self.lease.should_expel(*now - row.renewed));
        // If all are draining, all serve.
        let all_drain = store.nodes.values().all(|row| row.draining);
        let serving = store.nodes.iter().filter(|it| all_drain || !it.1.draining);
        self.serving = serving.map(|it| *it.0).collect();
        for index in (0..store.logs.len()).filter(|_| id == self.id) {
            let log = &store.logs[index];
            let is_due =
                log.node == id || successor(log.setup.match_id, self.serving.clone()) == Some(id);
            if is_due
                && !self.hosts.contains_key(&index)
                && let Some(log) = store.claim(index, id)
            {
                let (setup, entries) = (log.setup.clone(), log.entries.clone());
                let post = match entries.is_empty() {
                    true => Post::start(setup),
                    false => Post::recover(setup, log.snapshot.as_ref(), entries, *now),
                };
                self.hosts.insert(index, Host::new(post.unwrap(), id, &log.setup));
                tally.take_overs += 1;
            }
        }
    }
}
