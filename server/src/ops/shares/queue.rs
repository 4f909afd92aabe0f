//! A fair queue that limits how many jobs run at once. Whoever has used least of late goes first:
//! the address, and then the account within it.

use std::{
    collections::{BTreeSet, HashMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use bastide_protocol::{PlayerId, Reason, Rejection};
use bastide_store::Payer;
use parking_lot::Mutex;
use tokio::{
    sync::oneshot,
    time::{Instant, timeout},
};

const DEADLINE: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_secs(2);
/// The most that may wait for one account, and for one address.
const WAITING: [usize; 2] = [256, 8192];
/// The time that a turn took counts against its payer for this many times as long.
const MEMORY: u32 = 4;
/// A payer is heavy while more than this counts against it or its address.
const HEAVY: Duration = Duration::from_secs(2);

/// What an address or an account has used. Of two, the lesser goes first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Use {
    turns: usize,
    /// When nothing counts against it any more. `None` if nothing did as it began to wait.
    clear_at: Option<Instant>,
    waiting: usize,
    /// The ticket with which it began to wait.
    since: u64,
}

#[derive(Default)]
struct State {
    turns: usize,
    heavy_turns: usize,
    tickets: u64,
    waiting: HashMap<Payer, VecDeque<(u64, oneshot::Sender<Turn>)>>,
    /// `Ok` is an account, and `Err` an address.
    uses: HashMap<Result<Payer, u64>, Use>,
    /// The addresses that wait, and the accounts that wait at each, in their order.
    addresses: BTreeSet<(Use, u64)>,
    accounts: BTreeSet<(u64, Use, Option<PlayerId>)>,
    /// Idle payers are forgotten when there are this many.
    sweep_at: usize,
}

impl State {
    /// Changes the use of an account and of its address, and puts both in their new places.
    fn each_use(&mut self, payer @ Payer { address, player }: Payer, change: impl Fn(&mut Use)) {
        let shared = self.uses.entry(Err(address)).or_default();
        self.addresses.remove(&(*shared, address));
        change(shared);
        self.addresses.extend((shared.waiting > 0).then_some((*shared, address)));

        let own = self.uses.entry(Ok(payer)).or_default();
        self.accounts.remove(&(address, *own, player));
        change(own);
        self.accounts.extend((own.waiting > 0).then_some((address, *own, player)));
    }
}

pub(crate) struct FairQueue {
    what: &'static str,
    slots: usize,
    /// Of those, how many heavy payers may have together. The rest stay free for everyone else.
    heavy_slots: usize,
    state: Mutex<State>,
}

/// Leave to do one piece of work, for as long as it lives.
pub(crate) struct Turn {
    queue: Arc<FairQueue>,
    payer: Payer,
    is_heavy: bool,
    began: Instant,
}

/// A place in the line, which is given up when it is dropped.
struct Place<'a>(&'a FairQueue, Payer, u64);

impl FairQueue {
    pub fn new(what: &'static str, slots: usize, heavy_slots: usize) -> Arc<Self> {
        Arc::new(Self { what, slots, heavy_slots, state: Mutex::default() })
    }

    /// Waits for a turn, up to the deadline. Dropping the future leaves the line.
    pub async fn turn(self: &Arc<Self>, payer: Payer) -> Result<Turn, Rejection> {
        let (sender, turn) = oneshot::channel();
        let _place = self.enter(payer, sender)?;
        self.deal();
        timeout(DEADLINE, turn).await.ok().and_then(Result::ok).ok_or_else(|| {
            let why = format_args!("too many {} are waiting; the limit is {DEADLINE:?}", self.what);
            Reason::Unavailable.because(why).retry_after(RETRY)
        })
    }

    fn enter(&self, payer: Payer, sender: oneshot::Sender<Turn>) -> Result<Place<'_>, Rejection> {
        let (mut state, now) = (self.state.lock(), Instant::now());
        if state.uses.len() >= state.sweep_at {
            state.uses.retain(|_, it| it.turns + it.waiting > 0 || it.clear_at > Some(now));
            state.sweep_at = 2 * state.uses.len() + 64;
        }
        for ((key, who), most) in
            [(Ok(payer), "a player"), (Err(payer.address), "an address")].into_iter().zip(WAITING)
        {
            if state.uses.get(&key).is_some_and(|it| it.waiting >= most) {
                let why = format_args!("{who} may have {most} {} waiting", self.what);
                return Err(Reason::Limit.because(why).retry_after(RETRY));
            }
        }
        state.tickets += 1;
        let ticket = state.tickets;
        state.waiting.entry(payer).or_default().push_back((ticket, sender));
        state.each_use(payer, |it| {
            if it.waiting == 0 {
                (it.clear_at, it.since) = (it.clear_at.filter(|&at| at > now), ticket);
            }
            it.waiting += 1;
        });
        Ok(Place(self, payer, ticket))
    }

    /// Hands out the turns that are free. One that nobody takes comes back by being dropped.
    fn deal(self: &Arc<Self>) {
        while let Some((sender, turn)) = self.next() {
            drop(sender.send(turn));
        }
    }

    fn next(self: &Arc<Self>) -> Option<(oneshot::Sender<Turn>, Turn)> {
        let (mut state, now) = (self.state.lock(), Instant::now());
        if state.turns >= self.slots {
            return None;
        }
        let (payer, is_heavy) = state.addresses.iter().find_map(|&(shared, address)| {
            let mut accounts = state.accounts.range((address, Use::default(), None)..);
            let &(_, own, player) = accounts.next()?;
            let is_heavy = own.turns > 0 || shared.clear_at > Some(now + HEAVY);
            let has_room = !is_heavy || state.heavy_turns < self.heavy_slots;
            has_room.then_some((Payer { address, player }, is_heavy))
        })?;
        let ticket = state.waiting.get(&payer)?.front()?.0;
        let sender = leave(&mut state, payer, ticket)?;
        (state.turns, state.heavy_turns) =
            (state.turns + 1, state.heavy_turns + usize::from(is_heavy));
        state.each_use(payer, |it| it.turns += 1);
        Some((sender, Turn { queue: self.clone(), payer, is_heavy, began: now }))
    }
}

fn leave(state: &mut State, payer: Payer, ticket: u64) -> Option<oneshot::Sender<Turn>> {
    let line = state.waiting.get_mut(&payer)?;
    let (_, sender) = line.remove(line.binary_search_by_key(&ticket, |it| it.0).ok()?)?;
    if line.is_empty() {
        state.waiting.remove(&payer);
    }
    state.each_use(payer, |it| it.waiting -= 1);
    Some(sender)
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        leave(&mut self.0.state.lock(), self.1, self.2);
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let (mut state, now) = (self.queue.state.lock(), Instant::now());
        (state.turns, state.heavy_turns) =
            (state.turns - 1, state.heavy_turns - usize::from(self.is_heavy));
        state.each_use(self.payer, |it| {
            let from = it.clear_at.map_or(now, |at| at.max(now));
            let owed = (from + MEMORY * (now - self.began)).min(now + 6 * DEADLINE);
            (it.turns, it.clear_at) = (it.turns - 1, Some(owed));
        });
        drop(state);
        self.queue.deal();
    }
}

#[cfg(test)]
mod tests {

    use futures_util::{FutureExt, future::join_all};
    use tokio::time::sleep;

    use super::*;

    fn payer(address: u64, player: u64) -> Payer {
        Payer { address, player: Some(PlayerId(player)) }
    }

    /// How long it waited for a turn that then took a second.
    async fn work(
        queue: &Arc<FairQueue>,
        payer: Payer,
        after_ms: u64,
    ) -> Result<Duration, Rejection> {
        sleep(Duration::from_millis(after_ms)).await;
        let (asked, _turn) = (Instant::now(), queue.turn(payer).await?);
        let waited = asked.elapsed();
        sleep(Duration::from_secs(1)).await;
        Ok(waited)
    }

    #[tokio::test(start_paused = true)]
    async fn a_newcomer_passes_a_crowd_of_accounts_at_one_address_and_a_busy_one_at_its_own() {
        let queue = FairQueue::new("jobs", 2, 1);
        let crowd = join_all((0..30).map(|player| work(&queue, payer(1, player % 5), 0)));
        let [far, near] = [payer(2, 100), payer(1, 101)].map(|it| work(&queue, it, 6500));
        let (crowd, far, near) = tokio::join!(crowd, far, near);
        assert_eq!(far.unwrap(), Duration::ZERO, "a slot is kept from heavy payers");
        assert!(near.unwrap() <= Duration::from_secs(1));
        let late =
            crowd.into_iter().filter_map(Result::err).next().expect("some miss the deadline");
        assert_eq!((late.reason, late.retry_after_ms), (Reason::Unavailable, Some(2000)));
    }

    #[tokio::test(start_paused = true)]
    async fn the_line_is_bounded_and_whoever_goes_leaves_it() {
        let (queue, own) = (FairQueue::new("jobs", 1, 1), payer(1, 1));
        let turn = queue.turn(own).await.unwrap();
        let mut waiting: Vec<_> = (0..WAITING[0]).map(|_| Box::pin(queue.turn(own))).collect();
        assert!(waiting.iter_mut().all(|it| it.now_or_never().is_none()));
        assert_eq!(queue.turn(own).await.err().unwrap().reason, Reason::Limit);
        drop((waiting, turn));
        assert!(queue.state.lock().waiting.is_empty() && queue.turn(own).now_or_never().is_some());
    }
}
