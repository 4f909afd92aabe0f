//! A client, behind a link that loses, repeats and reorders.

use bastide_protocol::{Dice, Entry, Replica, ReplicaError, Seat, Seq, Update};

use super::subject::Subject;

pub struct Player<G: Subject> {
    /// The index of its match, and its seat.
    pub place: Option<(usize, Seat)>,
    pub replica: Replica<G>,
    pub link: Vec<Update>,
    pub heard: Vec<Entry<G::Event>>,
    /// What each of its proposals was accepted as. It repeats the next until that is.
    pub accepted: Vec<Seq>,
}

impl<G: Subject> Player<G> {
    pub fn new() -> Self {
        let (place, replica, link, heard, accepted) = Default::default();
        Self { place, replica, link, heard, accepted }
    }

    pub fn handle_answer(&mut self, id: u64, seq: Seq) {
        match self.accepted.get(id as usize) {
            Some(&earlier) => assert_eq!(seq, earlier, "a repeat got another answer"),
            None => self.accepted.push(seq),
        }
    }

    pub fn hear(&mut self, update: &Update) {
        match self.replica.handle_update(update) {
            Ok(fresh) => self.heard.extend(fresh),
            Err(error) => {
                assert!(matches!(error, ReplicaError::Gap | ReplicaError::OldEpoch), "{error}")
            }
        }
    }

    pub fn listen(&mut self, dice: &mut Dice) {
        self.link.drain(..self.link.len().saturating_sub(4));
        dice.pick(&self.link).cloned().inspect(|update| self.hear(update));
    }
}
