//! Replicas against the post, through any order of moves, commits, losses and crashes.

use std::collections::BTreeMap;

use bastide_protocol::{
    Body, Dice, Encoding, Entry, PostError, Replica, ReplicaError, Seat, Seed, Seq, Update,
};
use bastide_testkit::well::{Command, Event, Well};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::host::{Host, TICK, proposal, viewer, well};

const STEPS: usize = 400;
/// Few enough that proposals repeat, and that the post remembers them all.
const IDS: u32 = 20;
const SEATS: u32 = 6;

/// A client behind a link that delays, repeats and reorders.
struct Client {
    seat: Option<u32>,
    replica: Replica<Well>,
    /// The last number that the server believes it has.
    sent: Option<Seq>,
    link: Vec<Update>,
    heard: Vec<Entry<Event>>,
}

impl Client {
    fn new(seat: Option<u32>) -> Self {
        Self { seat, replica: Replica::default(), sent: None, link: Vec::new(), heard: Vec::new() }
    }

    fn send(&mut self, host: &Host<Well>, encoding: Encoding) {
        let mut viewer = viewer(self.seat, self.sent);
        viewer.encoding = encoding;
        if host.post.has_news(&viewer) {
            let update = host.post.announce(&viewer, host.now).unwrap().unwrap();
            self.sent = Some(update.upto);
            self.link.push(encoding.decode(&encoding.encode(&update).unwrap()).unwrap());
        }
    }

    fn receive(&mut self, dice: &mut Dice) {
        let recent = &self.link[self.link.len().saturating_sub(3)..];
        let Some(update) = dice.pick(recent) else { return };
        match self.replica.handle_update(update) {
            Ok(fresh) => self.heard.extend(fresh),
            Err(ReplicaError::Gap) => self.sent = self.replica.last(),
            Err(error) => assert_eq!(error, ReplicaError::OldEpoch),
        }
    }
}

/// Runs a match, and gives the number that each confirmed proposal was promised.
fn run(
    host: &mut Host<Well>,
    clients: &mut [Client],
    dice: &mut Dice,
) -> BTreeMap<(u32, u64), Seq> {
    let mut confirmed = BTreeMap::new();
    for _ in 0..STEPS {
        let (seat, id) = (dice.below(SEATS), dice.below(IDS).into());
        let answer = match dice.below(20) {
            0..7 => {
                let command = *dice.pick(&[Command::Dip, Command::Shout(1)]).unwrap();
                host.post.propose(proposal(seat, id, command)).map(|seq| {
                    if seq <= host.post.committed() {
                        assert_eq!(*confirmed.entry((seat, id)).or_insert(seq), seq);
                    }
                })
            }
            7 => host.post.admit().map(drop),
            8 if dice.below(4) == 0 => host.post.retire(Seat(seat)).map(drop),
            8..13 => {
                host.now += TICK * dice.below(6);
                host.post.handle_time(host.now).map_err(PostError::Fault)
            }
            step => {
                match step {
                    13..16 => host.store(),
                    16..19 => host.post.handle_committed(host.now),
                    _ => host.crash(),
                }
                Ok(())
            }
        };
        assert!(!matches!(answer, Err(PostError::Fault(_))), "{answer:?}");
        let client = &mut clients[dice.below(clients.len() as u32) as usize];
        client.send(host, *dice.pick(&[Encoding::Binary, Encoding::Json]).unwrap());
        client.receive(dice);
    }
    confirmed
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_that_was_announced_is_lost_doubled_or_shown_to_the_wrong_seat(seed: u64) {
        let (mut host, mut dice) = (well(2), Seed::from_number(seed).dice(0));
        let mut clients = [None, Some(0), Some(1), Some(3)].map(Client::new);
        let confirmed = run(&mut host, &mut clients, &mut dice);
        host.crash();

        for Client { seat, mut replica, mut heard, .. } in clients {
            heard.extend(replica.handle_update(&host.update(seat, replica.last())).unwrap());
            let visible = host.log.iter().filter(|it| it.audience.includes(seat.map(Seat)));
            prop_assert_eq!(heard, Vec::from_iter(visible.map(|it| it.entry.clone())));
            prop_assert_eq!(replica.view(), Some(&host.view(seat)));
        }
        let mut stored = BTreeMap::new();
        for logged in &host.log {
            if let (Body::Moved { seat, .. }, Some(id)) = (&logged.entry.body, logged.proposal) {
                prop_assert_eq!(stored.insert((seat.0, id), logged.entry.seq), None);
            }
        }
        prop_assert!(confirmed.iter().all(|(proposal, seq)| stored.get(proposal) == Some(seq)));
    }
}
