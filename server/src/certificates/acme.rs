//! Orders a certificate by ACME's TLS-ALPN-01 challenge. The account, the challenges and the certificate
//! are kept in the database, so that every node can answer the authority, and shows what it gives.

use std::{error::Error, time::Duration};

use bastide_protocol::Digest;
use bastide_store::{self as store, ServiceState, Store};
use instant_acme::{
    Account, AuthorizationStatus, ChallengeType, Identifier, NewAccount, NewOrder, Order,
    OrderStatus, RetryPolicy,
};
use rcgen::{CertificateParams, DistinguishedName, KeyPair};
use tokio::time::{sleep, timeout};

use crate::ops::{certificate::Certificate, config::Config, identity::Identity, outgoing};

type Failure = Box<dyn Error + Send + Sync>;

const CHALLENGE: &str = "acme challenge ";
/// The longest that an order may take.
const ORDERING: Duration = Duration::from_secs(180);
/// Every node has read the database again by then.
const SPREADING: Duration = Duration::from_secs(5);
const POLLING: RetryPolicy = RetryPolicy::new().backoff(1.5).timeout(Duration::from_secs(90));

/// The name under which something about these domains at this authority is kept.
fn name(what: &str, config: &Config) -> String {
    let mut domains =
        Vec::from_iter(config.domains.iter().filter_map(|it| crate::config::domain_name(it).ok()));
    domains.sort();
    format!(
        "acme {what} {}",
        Digest::of(format!("{} {}", config.acme.directory, domains.join(" ")))
    )
}

/// The certificate that a server has got for the domains, or else why its last order failed. `None` if
/// none has been ordered.
pub fn stored(config: &Config, state: &ServiceState) -> Option<Result<Certificate, String>> {
    let certificate = stored_pem(config, state)
        .map(|pem| Certificate::from_pem(pem).map_err(|why| why.to_string()));
    certificate.or_else(|| Some(Err(state.get(&name("failure", config))?.into())))
}

/// The text of that certificate and its key.
pub(super) fn stored_pem<'a>(config: &Config, state: &'a ServiceState) -> Option<&'a str> {
    state.get(&name("certificate", config))
}

pub(super) fn challenges(state: &ServiceState) -> impl Iterator<Item = (String, Digest)> {
    state
        .under(CHALLENGE)
        .filter_map(|(domain, digest)| Some((domain.into(), digest.parse().ok()?)))
}

/// Whether `node` is the one to order now.
pub(super) async fn claim_order(store: &Store, config: &Config, node: &str) -> store::Result<bool> {
    store.claim_state(&name("order", config), node, ORDERING).await
}

pub(super) async fn release_order(store: &Store, config: &Config) -> store::Result<()> {
    store.clear_state(&name("order", config)).await
}

pub(super) async fn note_failure(store: &Store, config: &Config, why: &str) -> store::Result<()> {
    store.set_state(&name("failure", config), why, None).await
}

async fn account(store: &Store, config: &Config) -> Result<Account, Failure> {
    let (acme, builder) = (&config.acme, Account::builder_with_http(Box::new(outgoing::client()?)));
    let name = format!("acme account {}", acme.directory);
    if let Some(credentials) = store.service_state().await?.get(&name) {
        return Ok(builder.from_credentials(serde_json::from_str(credentials)?).await?);
    }
    let email = acme.email.as_ref().map(|it| format!("mailto:{it}"));
    let contact = Vec::from_iter(email.as_deref());
    let new = NewAccount {
        contact: &contact,
        terms_of_service_agreed: true,
        only_return_existing: false,
    };
    let (account, credentials) = builder.create(&new, acme.directory.clone(), None).await?;
    store.set_state(&name, &serde_json::to_string(&credentials)?, None).await?;
    Ok(account)
}

/// Has this node, and through the database every other, answer the challenges. Gives whether there are any.
async fn publish_challenges(
    order: &mut Order,
    store: &Store,
    identity: &Identity,
) -> Result<bool, Failure> {
    let (mut authorizations, mut has_any) = (order.authorizations(), false);
    while let Some(mut authorization) = authorizations.next().await.transpose()? {
        if authorization.status != AuthorizationStatus::Pending {
            continue;
        }
        let challenge = authorization.challenge(ChallengeType::TlsAlpn01);
        let challenge =
            challenge.ok_or("the authority does not offer the challenge TLS-ALPN-01")?;
        let (domain, digest) = (
            challenge.identifier().to_string(),
            Digest::of(challenge.key_authorization().as_str()),
        );
        store
            .set_state(&format!("{CHALLENGE}{domain}"), &digest.to_string(), Some(ORDERING))
            .await?;
        identity.challenges.lock().insert(domain, digest);
        has_any = true;
    }
    Ok(has_any)
}

async fn ask_for_calls(order: &mut Order) -> Result<(), Failure> {
    let mut authorizations = order.authorizations();
    while let Some(mut authorization) = authorizations.next().await.transpose()? {
        if authorization.status == AuthorizationStatus::Pending
            && let Some(mut challenge) = authorization.challenge(ChallengeType::TlsAlpn01)
        {
            challenge.set_ready().await?;
        }
    }
    Ok(())
}

/// What the authority found when it called.
async fn finding(order: &mut Order) -> Option<String> {
    let mut authorizations = order.authorizations();
    while let Some(Ok(mut authorization)) = authorizations.next().await {
        let state = authorization.refresh().await.ok()?;
        if let Some(problem) = state.challenges.iter().find_map(|it| it.error.as_ref()) {
            return problem.detail.clone();
        }
    }
    None
}

async fn obtain(
    store: &Store,
    config: &Config,
    identity: &Identity,
    is_shared: bool,
) -> Result<Certificate, Failure> {
    let domains = Vec::from_iter(config.domains.iter().cloned().map(Identifier::Dns));
    let mut order = match account(store, config).await?.new_order(&NewOrder::new(&domains)).await {
        // An authority that has been set up anew has forgotten its accounts.
        Err(instant_acme::Error::Api(it))
            if it.r#type.as_ref().is_some_and(|it| it.ends_with("accountDoesNotExist")) =>
        {
            store.clear_state(&format!("acme account {}", config.acme.directory)).await?;
            account(store, config).await?.new_order(&NewOrder::new(&domains)).await?
        }
        order => order?,
    };
    if publish_challenges(&mut order, store, identity).await? && is_shared {
        sleep(SPREADING).await;
    }
    ask_for_calls(&mut order).await?;
    let status = order.poll_ready(&POLLING).await;
    if !matches!(status, Ok(OrderStatus::Ready)) {
        let finding = finding(&mut order).await.or(status.err().map(|it| it.to_string()));
        return Err(format!(
            "the authority did not reach this server ({}). The domain must point to this machine, and TCP port \
             443 must lead to this server with no proxy that ends TLS",
            finding.unwrap_or_default()
        )
        .into());
    }
    let (key, mut request) =
        (KeyPair::generate()?, CertificateParams::new(config.domains.clone())?);
    request.distinguished_name = DistinguishedName::new();
    order.finalize_csr(request.serialize_request(&key)?.der()).await?;
    let pem = format!("{}\n{}", order.poll_certificate(&POLLING).await?, key.serialize_pem());
    let certificate = Certificate::from_pem(&pem)?;
    store.set_state(&name("certificate", config), &pem, None).await?;
    Ok(certificate)
}

/// Orders a certificate, and keeps it.
pub(super) async fn order(
    store: &Store,
    config: &Config,
    identity: &Identity,
    is_shared: bool,
) -> Result<Certificate, String> {
    let directory = &config.acme.directory;
    tracing::info!("ordering a certificate for {} from {directory}", config.domains.join(", "));
    let outcome = timeout(ORDERING, obtain(store, config, identity, is_shared)).await;
    let outcome = outcome.map_err(|_| format!("{directory} took over {ORDERING:?}"))?;
    outcome.map_err(|why| format!("at {directory}: {}", outgoing::with_causes(&*why)))
}
