//! Counts what each account and address holds of a resource, and refuses what is past a limit.

use std::{collections::HashMap, num::NonZeroU32, sync::Arc, time::Duration};

use bastide_protocol::{PlayerId, Reason, Rejection};
use bastide_store::{Holdings, Payer};
use governor::{DefaultDirectRateLimiter, RateLimiter};
use parking_lot::Mutex;

const RETRY: Duration = Duration::from_secs(2);
/// The last quarter of a limit is for those who hold this much less than an equal share. Ten who come
/// one after another then leave some of it over.
const MODESTY: u64 = 6;

/// What happens as a limit comes near.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sharing {
    FirstCome,
    /// The last quarter is kept for those who have little.
    Reserve,
    /// Those above an equal share can be made to give way, as for CPU time. Whoever is within one is
    /// let in even when all is taken.
    Elastic,
}

/// The limits of one thing.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    pub what: &'static str,
    /// What follows a number of it in a message, and how much of it that number counts.
    pub unit: (&'static str, u64),
    /// The setting for the node, and what those for an address and a player begin with.
    pub keys: [&'static str; 2],
    /// For the node, an address and an account.
    pub limits: [u64; 3],
    pub sharing: Sharing,
    /// For each limit, whether there may soon be room, so that a refusal has a time to retry.
    pub frees_soon: [bool; 3],
}

impl Quota {
    /// Refuses `holdings` that are past a limit, of which `amount` is new, and names the limit.
    pub fn check(
        &self,
        Holdings { held, holders }: Holdings,
        amount: u64,
    ) -> Result<(), Rejection> {
        let accounts = holders[1].max(1);
        let fits = |level: usize| {
            let limit = self.limits[level];
            let Some(&holders) = holders.get(level) else { return held[level] <= limit };
            let (all, own, equal) = (held[level], held[level + 1], limit / holders.max(1));
            match self.sharing {
                Sharing::FirstCome => all <= limit,
                // An address that has too much must not take its modest accounts down with it.
                Sharing::Elastic => {
                    all <= limit || own <= equal || (level == 0 && held[2] <= equal / accounts)
                }
                Sharing::Reserve => {
                    all <= limit - limit / 4 || (all <= limit && own <= (equal / MODESTY).max(1))
                }
            }
        };
        let Some(level) = (0..3).rev().find(|&level| !fits(level)) else { return Ok(()) };
        let (Self { what, keys, .. }, (unit, size)) = (self, self.unit);
        let [who, key] = [
            ["the server is too busy: all", ""],
            ["an address", "_per_address"],
            ["a player", "_per_player"],
        ][level];
        let limit = self.limits[level] / size;
        let kept = if level < 2 && self.sharing == Sharing::Reserve {
            ", the last quarter of it for those who have little"
        } else {
            ""
        };
        let needs = if size > 1 && amount > 1 {
            let (unit, others) = (unit.trim_end_matches(" of"), held[level].saturating_sub(amount));
            let [amount, others] = [amount, others].map(|it| it as f64 / size as f64);
            format!("; {others:.1}{unit} are in use, and this needs {amount:.1}{unit}")
        } else {
            String::new()
        };
        let refusal = Reason::Limit.because(format_args!(
            "{who} may have {limit}{unit} {what}{kept}{needs} ({}{key})",
            keys[level.min(1)]
        ));
        // What is too much by itself will never fit.
        Err(if self.frees_soon[level] && self.limits.iter().all(|&limit| amount <= limit) {
            refusal.retry_after(RETRY)
        } else {
            refusal
        })
    }
}

/// An account, or all of an address who have none.
type Account = Result<PlayerId, u64>;

#[derive(Default)]
struct Held {
    all: u64,
    /// What each account holds from each address.
    addresses: HashMap<u64, (u64, HashMap<Option<PlayerId>, u64>)>,
    accounts: HashMap<Account, u64>,
}

impl Held {
    fn change(&mut self, Payer { address, player }: Payer, from: u64, to: u64) {
        fn adjust<K: Copy + Eq + std::hash::Hash>(
            map: &mut HashMap<K, u64>,
            key: K,
            from: u64,
            to: u64,
        ) {
            let amount = map.remove(&key).unwrap_or_default() + to - from;
            map.extend((amount > 0).then_some((key, amount)));
        }
        self.all = self.all + to - from;
        adjust(&mut self.accounts, player.ok_or(address), from, to);
        let (amount, accounts) = self.addresses.entry(address).or_default();
        *amount = *amount + to - from;
        adjust(accounts, player, from, to);
        if *amount == 0 {
            self.addresses.remove(&address);
        }
    }

    fn seen_by(&self, Payer { address, player }: Payer) -> Holdings {
        let (at_address, accounts) =
            self.addresses.get(&address).map_or((0, 0), |it| (it.0, it.1.len()));
        let own = self.accounts.get(&player.ok_or(address)).copied().unwrap_or_default();
        Holdings {
            held: [self.all, at_address, own],
            holders: [self.addresses.len() as u64, accounts as u64],
        }
    }
}

pub(crate) struct Pool {
    quota: Quota,
    held: Mutex<Held>,
    /// Lets a refusal into the log now and then.
    logging: DefaultDirectRateLimiter,
}

/// A part of a pool, for as long as it lives.
pub(crate) struct Claim {
    pool: Arc<Pool>,
    payer: Payer,
    amount: u64,
}

impl Pool {
    pub fn new(quota: Quota) -> Arc<Self> {
        let logging = RateLimiter::direct(governor::Quota::per_minute(NonZeroU32::MIN));
        Arc::new(Self { quota, held: Mutex::default(), logging })
    }

    pub fn claim(self: &Arc<Self>, payer: Payer, amount: u64) -> Result<Claim, Rejection> {
        let mut claim = self.charge(payer, 0);
        claim.grow(amount).map(|()| claim)
    }

    /// For a cost that is there already, and so cannot be refused.
    pub fn charge(self: &Arc<Self>, payer: Payer, amount: u64) -> Claim {
        let mut claim = Claim { pool: self.clone(), payer, amount: 0 };
        claim.set(amount);
        claim
    }

    /// Refuses an amount that would be too much even in an empty pool.
    pub fn could_hold(&self, amount: u64) -> Result<(), Rejection> {
        self.quota.check(Holdings { held: [amount; 3], holders: [1; 2] }, amount)
    }

    pub fn held(&self) -> u64 {
        self.held.lock().all
    }

    pub fn is_full(&self) -> bool {
        self.held() >= self.quota.limits[0]
    }
}

impl Claim {
    pub fn amount(&self) -> u64 {
        self.amount
    }

    /// Takes `more`, if that is within the limits.
    pub fn grow(&mut self, more: u64) -> Result<(), Rejection> {
        let (mut held, amount) = (self.pool.held.lock(), self.amount + more);
        held.change(self.payer, self.amount, amount);
        let verdict = self.pool.quota.check(held.seen_by(self.payer), amount);
        match verdict {
            Ok(()) => self.amount = amount,
            Err(_) => held.change(self.payer, amount, self.amount),
        }
        drop(held);
        if let Err(why) = &verdict
            && self.pool.logging.check().is_ok()
        {
            tracing::warn!(
                player = self.payer.player.map(|it| it.0),
                "a request is refused: {why}"
            );
        }
        verdict
    }

    /// Follows a cost that has changed by itself.
    pub fn set(&mut self, amount: u64) {
        self.pool.held.lock().change(
            self.payer,
            std::mem::replace(&mut self.amount, amount),
            amount,
        );
    }

    /// Whether its payer is within the limits as things are now.
    pub fn check(&self) -> Result<(), Rejection> {
        self.pool.quota.check(self.pool.held.lock().seen_by(self.payer), self.amount)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.set(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accounts_that_outgrow_the_node_leave_a_modest_one_at_their_address_alone() {
        let pool = pool(Sharing::Elastic);
        let greedy: Vec<_> = (0..5).map(|id| pool.charge(payer(1, id), 290)).collect();
        assert!(pool.claim(payer(1, 9), 20).unwrap().check().is_ok());
        assert!(greedy.iter().all(|claim| claim.check().is_err()));
        assert!(pool.claim(payer(1, 9), 200).is_err());
    }

    fn pool(sharing: Sharing) -> Arc<Pool> {
        Pool::new(Quota {
            what: "things",
            unit: ("", 1),
            keys: ["limits.things"; 2],
            limits: [1200, 800, 300],
            frees_soon: [true; 3],
            sharing,
        })
    }

    fn payer(address: u64, player: u64) -> Payer {
        Payer { address, player: Some(PlayerId(player)) }
    }

    /// All that a payer can get, one at a time.
    fn grab(pool: &Arc<Pool>, payer: Payer) -> Claim {
        let mut claim = pool.charge(payer, 0);
        while claim.grow(1).is_ok() {}
        claim
    }

    #[test]
    fn neither_new_accounts_nor_new_addresses_multiply_a_share() {
        let pool = pool(Sharing::Reserve);
        let first = grab(&pool, payer(1, 1));
        assert_eq!((first.amount(), grab(&pool, payer(2, 1)).amount()), (300, 0));
        let others: Vec<_> = (2..500).map(|player| grab(&pool, payer(1, player))).collect();
        assert_eq!(pool.held(), 800);
        let refusal = pool.claim(payer(1, 999), 1).err().unwrap();
        assert!(refusal.message.ends_with("(limits.things_per_address)"), "{refusal}");
        assert!(refusal.retry_after_ms.is_some() && pool.claim(payer(3, 3000), 100).is_ok());
        drop((first, others));
        assert_eq!(pool.claim(payer(1, 1), 301).err().unwrap().retry_after_ms, None);
        assert!(pool.held() == 0 && pool.held.lock().addresses.is_empty());
    }

    #[test]
    fn ten_who_take_all_they_can_leave_some_for_a_newcomer() {
        for address in [|_| 0, |player| player] as [fn(u64) -> u64; 2] {
            let pool = pool(Sharing::Reserve);
            let _greedy: Vec<_> = (1..=10).map(|it| grab(&pool, payer(address(it), it))).collect();
            assert!(pool.claim(payer(address(11), 11), 10).is_ok());
        }
    }

    #[test]
    fn an_elastic_pool_lets_an_equal_share_in_and_marks_those_above_it() {
        let pool = pool(Sharing::Elastic);
        let greedy: Vec<_> = (1..=3).map(|player| grab(&pool, payer(1, player))).collect();
        assert!(pool.claim(payer(1, 4), 201).is_err());
        let newcomer = pool.claim(payer(1, 4), 100).unwrap();
        assert!(newcomer.check().is_ok() && greedy[0].check().is_err());
    }
}
