//! Keeps the host's certificate current: from its files, or from an authority by ACME.

mod acme;

use std::{sync::Arc, time::Duration};

use bastide_protocol::Digest;
use bastide_store::{ServiceState, Store};
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

pub use self::acme::stored;
use crate::ops::{
    Ops,
    certificate::{Certificate, KeyError},
};

/// A certificate is renewed when this part of its life is left, as Let's Encrypt advises.
const RENEWAL_PART: f64 = 1.0 / 3.0;
const LOOK: Duration = Duration::from_secs(1);
/// The waits after failed orders. Let's Encrypt allows five failures in an hour.
const BACKOFF_MINUTES: [u64; 5] = [1, 4, 15, 30, 60];
/// The log repeats a complaint this often.
const REMINDER: Duration = Duration::from_secs(6 * 3600);

pub(crate) struct Certificates {
    ops: Arc<Ops>,
    store: Store,
    /// When the log last complained of the certificate's dates, and whether they had passed.
    reminded: Mutex<Option<(Instant, bool)>>,
    /// What the files held when they were last read. Checking a key takes too long to do every time.
    files: Mutex<[Option<Vec<u8>>; 2]>,
    /// The same for the hash of the one in the database.
    stored: Mutex<Option<Digest>>,
}

impl Certificates {
    /// It fails if the host's files cannot be used.
    pub fn new(ops: Arc<Ops>, store: Store) -> Result<Arc<Self>, KeyError> {
        let given = ops.config.tls.as_ref().map(Certificate::from_files).transpose()?;
        let (reminded, files, stored) = Default::default();
        let certificates = Self { ops, store, reminded, files, stored };
        given.into_iter().for_each(|it| certificates.show(it));
        Ok(certificates.into())
    }

    fn show(&self, certificate: Certificate) {
        let expiry = certificate.expiry();
        if self.ops.identity.show(certificate) {
            tracing::info!("showing a certificate that expires at {expiry}");
            *self.reminded.lock() = None;
        }
        self.remind();
    }

    fn remind(&self) {
        let Some(certificate) = self.ops.identity.given() else { return };
        let (fault, mut last) = (certificate.fault(), self.reminded.lock());
        let is_invalid = fault.is_some();
        if last
            .is_some_and(|(at, was_invalid)| at.elapsed() < REMINDER && was_invalid == is_invalid)
        {
            return;
        }
        match (fault, certificate.reminder()) {
            (Some(fault), _) => {
                tracing::error!("browsers and bots will refuse this server: {fault}")
            }
            (None, Some(reminder)) => tracing::warn!("{reminder}"),
            (None, None) => return,
        }
        *last = Some((Instant::now(), is_invalid));
    }

    /// Reads the host's files again. If they cannot be used, as in the middle of a renewal, the
    /// certificate from before stays.
    pub fn read_files(&self) {
        let Some(files) = &self.ops.config.tls else { return };
        let contents = [&files.certificate, &files.key].map(|file| std::fs::read(file).ok());
        if std::mem::replace(&mut *self.files.lock(), contents.clone()) != contents {
            match Certificate::from_files(files) {
                Ok(certificate) => self.show(certificate),
                Err(trouble) => {
                    tracing::warn!("{trouble}; the certificate from before is still shown")
                }
            }
        }
        self.remind();
    }

    /// Takes up the certificate that any node has got, and the challenges that any must answer.
    pub fn handle_state(&self, state: &ServiceState) {
        self.ops.identity.challenges.lock().extend(acme::challenges(state));
        let hash = acme::stored_pem(&self.ops.config, state).map(Digest::of);
        if std::mem::replace(&mut *self.stored.lock(), hash) != hash {
            stored(&self.ops.config, state).into_iter().flatten().for_each(|it| self.show(it));
        }
        self.remind();
    }

    fn is_due(&self) -> bool {
        self.ops.identity.given().is_none_or(|it| it.has_less_left_than(RENEWAL_PART))
    }

    /// Gets and renews a certificate for the domains, for as long as the server runs. `node` is this
    /// node's alone, and the same after a restart.
    pub async fn keep_renewing(self: Arc<Self>, node: String, is_shared: bool) {
        let (ops, mut failures) = (&self.ops, 0);
        while !ops.config.domains.is_empty() {
            let wait = match self.renew_if_due(&node, is_shared).await {
                // A new one that is due at once means a wrong clock, and the authority limits renewals.
                Ok(true) if self.is_due() => Duration::from_secs(24 * 3600),
                Ok(_) => {
                    failures = 0;
                    LOOK
                }
                Err(why) => {
                    let minutes = BACKOFF_MINUTES[failures.min(BACKOFF_MINUTES.len() - 1)];
                    failures += 1;
                    ops.metrics.certificate_failures.inc();
                    tracing::error!(
                        "cannot get a certificate: {why}. The next try is in {minutes} min"
                    );
                    let _ = acme::note_failure(&self.store, &ops.config, &why).await;
                    Duration::from_secs(60 * minutes)
                }
            };
            sleep(wait).await;
        }
    }

    /// Gives whether it has ordered one.
    async fn renew_if_due(&self, node: &str, is_shared: bool) -> Result<bool, String> {
        let (Ops { config, identity, .. }, store) = (&*self.ops, &self.store);
        if !self.is_due() || !acme::claim_order(store, config, node).await.unwrap_or(false) {
            return Ok(false);
        }
        // Another node may have ordered one just now.
        let Ok(state) = store.service_state().await else { return Ok(false) };
        self.handle_state(&state);
        let is_due = self.is_due();
        if is_due {
            self.show(acme::order(store, config, identity, is_shared).await?);
        }
        let _ = acme::release_order(store, config).await;
        Ok(is_due)
    }
}
