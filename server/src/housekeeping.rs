//! What a node does every few seconds, mostly to follow what others have changed in the database.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use bastide_store::Store;
use tokio::time::sleep;

use crate::{
    accounts::Accounts, certificates::Certificates, lobby::matchmaker::Matchmaker, net::Net,
    ops::Ops,
};

const MATCHMAKING: Duration = Duration::from_millis(250);
const PERIOD: Duration = Duration::from_secs(2);

pub(crate) struct Housekeeping {
    pub ops: Arc<Ops>,
    pub store: Store,
    pub accounts: Arc<Accounts>,
    pub matchmaker: Arc<Matchmaker>,
    pub certificates: Arc<Certificates>,
    pub net: Arc<Net>,
}

impl Housekeeping {
    /// If the database is away, the next round makes up for this one.
    pub async fn read_state(&self) {
        let Ok(state) = self.store.service_state().await else { return };
        self.certificates.handle_state(&state);
        self.net.set_notice(state.notice());
        state.last_backup_ms().inspect(|&it| self.ops.metrics.last_backup_ms.store(it, Relaxed));
    }

    /// Runs for as long as the server does.
    pub async fn run(self) {
        let pairing = async {
            loop {
                sleep(MATCHMAKING).await;
                self.matchmaker.make_matches().await;
            }
        };
        let sweeping = async {
            loop {
                sleep(PERIOD).await;
                self.ops.rates.sweep();
                self.certificates.read_files();
                self.read_state().await;
                self.accounts.disconnect_revoked().await;
                let _ = self.store.lift_ended_sanctions().await;
            }
        };
        let Ops { network, shares, load, .. } = &*self.ops;
        tokio::join!(
            pairing,
            sweeping,
            load.keep_forecasting([network, &shares.ticking, &shares.background])
        );
    }
}
