//! OpenID Connect's code flow, with PKCE.
//!
//! The server remembers nothing of a sign-in that is under way. The browser keeps a random `flow`, from
//! which the service's key derives the state, the nonce and the verifier. So any node can finish it, and no
//! other browser.

use std::{error::Error, io, time::Duration};

use axum::body::{self, Body};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use bastide_protocol::{
    Reason, Rejection,
    api::{FinishSignIn, StartedSignIn},
    limits::NAME_CHARS,
};
use bastide_store::{Identity, now_ms, secret};
use futures_util::future::BoxFuture;
use openidconnect::{
    AsyncHttpClient, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointMaybeSet,
    EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce, PkceCodeChallenge,
    PkceCodeVerifier, RedirectUrl, Scope, TokenResponse,
    core::{CoreAuthenticationFlow, CoreClient, CoreIdTokenClaims, CoreProviderMetadata},
};
use ring::hmac;
use tokio::{
    sync::Mutex,
    time::{Instant, timeout},
};

use crate::ops::{
    config::{Oidc, is_private_url},
    outgoing::{self, HttpsClient, with_causes},
};

/// The provider's description and keys are read again after this long.
const FRESH: Duration = Duration::from_secs(60);
/// And after this long if that failed.
const RETRY: Duration = Duration::from_secs(2);
const PATIENCE: Duration = Duration::from_secs(4);
const ANSWER_BYTES: usize = 1 << 20;
const TICKET_MS: u64 = 600_000;

type Client = CoreClient<
    EndpointSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointNotSet,
    EndpointMaybeSet,
    EndpointMaybeSet,
>;
type Discovery = Result<(CoreProviderMetadata, Fetcher), Rejection>;

#[derive(Clone)]
struct Fetcher(HttpsClient);

impl<'c> AsyncHttpClient<'c> for Fetcher {
    type Error = io::Error;
    type Future = BoxFuture<'c, io::Result<HttpResponse>>;

    fn call(&'c self, mut request: HttpRequest) -> Self::Future {
        let fetching = async move {
            if !is_private_url(&request.uri().to_string()) {
                return Err(format!("{} is not encrypted", request.uri()).into());
            }
            request.headers_mut().insert("user-agent", "bastide".parse()?);
            let (head, body) = self.0.request(request.map(Into::into)).await?.into_parts();
            let bytes = body::to_bytes(Body::new(body), ANSWER_BYTES).await?;
            Ok::<_, Box<dyn Error + Send + Sync>>(HttpResponse::from_parts(head, bytes.into()))
        };
        Box::pin(async {
            timeout(PATIENCE, fetching).await?.map_err(|why| io::Error::other(with_causes(&*why)))
        })
    }
}

pub(crate) struct Provider {
    settings: Oidc,
    key: hmac::Key,
    discovery: Mutex<Option<(Instant, Discovery)>>,
}

/// The host's log has it too, since the cause is mostly in the settings.
fn failed(reason: Reason, what: &str, cause: &(dyn Error + 'static)) -> Rejection {
    let message = format!("{what}: {}", with_causes(cause));
    tracing::warn!(cause = ?message, "a sign-in by OpenID Connect failed");
    reason.because(message)
}

/// What the provider calls someone, but never their email address.
fn suggested_name(claims: &CoreIdTokenClaims) -> String {
    let names = [
        claims.preferred_username().map(|it| it.as_str()),
        claims.nickname().and_then(|it| it.get(None)).map(|it| it.as_str()),
        claims.name().and_then(|it| it.get(None)).map(|it| it.as_str()),
    ];
    names
        .into_iter()
        .flatten()
        .find(|it| !it.contains('@'))
        .unwrap_or_default()
        .chars()
        .take(NAME_CHARS)
        .collect()
}

impl Provider {
    pub fn new(settings: Oidc, key: [u8; 32]) -> Self {
        Self { settings, key: hmac::Key::new(hmac::HMAC_SHA256, &key), discovery: None.into() }
    }

    fn sign(&self, purpose: &str, text: &str) -> String {
        BASE64.encode(hmac::sign(&self.key, format!("{purpose} {text}").as_bytes()))
    }

    async fn discover(&self) -> Discovery {
        let unusable = |why: &(dyn Error + 'static)| {
            failed(Reason::Unavailable, "the provider cannot be used", why)
        };
        let fetcher = Fetcher(outgoing::client().map_err(|why| unusable(&why))?);
        let issuer = IssuerUrl::new(self.settings.issuer.clone()).map_err(|why| unusable(&why))?;
        let metadata = CoreProviderMetadata::discover_async(issuer, &fetcher).await;
        Ok((metadata.map_err(|why| unusable(&why))?, fetcher))
    }

    async fn client(&self, origin: &str) -> Result<(Client, Fetcher), Rejection> {
        let mut known = self.discovery.lock().await;
        let (metadata, fetcher) = match &*known {
            Some((at, found)) if at.elapsed() < if found.is_ok() { FRESH } else { RETRY } => {
                found.clone()
            }
            _ => {
                let found = self.discover().await;
                known.insert((Instant::now(), found)).1.clone()
            }
        }?;
        let Oidc { client_id, client_secret, .. } = self.settings.clone();
        let back = RedirectUrl::new(format!("{}/signed-in", origin.trim_end_matches('/')));
        let client = CoreClient::from_provider_metadata(
            metadata,
            ClientId::new(client_id),
            client_secret.map(ClientSecret::new),
        );
        Ok((client.set_redirect_uri(back.map_err(|why| Reason::Invalid.because(why))?), fetcher))
    }

    pub async fn start(&self, origin: &str) -> Result<StartedSignIn, Rejection> {
        let ((client, _), flow) = (self.client(origin).await?, hex::encode(secret::random::<32>()));
        let [state, nonce, verifier] =
            ["state", "nonce", "verifier"].map(|it| self.sign(it, &flow));
        let challenge =
            PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(verifier));
        let kind = CoreAuthenticationFlow::AuthorizationCode;
        let request = client.authorize_url(kind, || CsrfToken::new(state), || Nonce::new(nonce));
        let (url, ..) =
            request.add_scope(Scope::new("profile".into())).set_pkce_challenge(challenge).url();
        // The page goes there, so it must be no script.
        if !is_private_url(url.as_str()) {
            return Err(
                Reason::Unavailable.because("the provider's page for signing in is not https://")
            );
        }
        Ok(StartedSignIn { url: url.into(), flow })
    }

    /// Whom the provider vouches for, and what it calls them.
    pub async fn finish(&self, asked: &FinishSignIn) -> Result<(Identity, String), Rejection> {
        let [state, nonce, verifier] =
            ["state", "nonce", "verifier"].map(|it| self.sign(it, &asked.flow));
        if !secret::opens(Some(&asked.state), &state) {
            return Err(Reason::Forbidden
                .because("the state is wrong: this browser did not begin that sign-in"));
        }
        let (client, fetcher) = self.client(&asked.origin).await?;
        let refused = |why: &(dyn Error + 'static)| {
            failed(Reason::Forbidden, "the provider did not confirm the sign-in", why)
        };
        let exchange = client
            .exchange_code(AuthorizationCode::new(asked.code.clone()))
            .map_err(|why| refused(&why))?;
        let tokens = exchange
            .set_pkce_verifier(PkceCodeVerifier::new(verifier))
            .request_async(&fetcher)
            .await;
        let tokens = tokens.map_err(|why| refused(&why))?;
        let token = tokens
            .id_token()
            .ok_or_else(|| Reason::Forbidden.because("the provider gave no ID token"))?;
        let claims =
            token.claims(&client.id_token_verifier(), &Nonce::new(nonce)).map_err(|why| {
                let is_late = matches!(why, openidconnect::ClaimsVerificationError::Expired(_));
                let what = if is_late {
                    "this server's clock or the provider's is wrong"
                } else {
                    "the provider's ID token is refused"
                };
                failed(Reason::Forbidden, what, &why)
            })?;
        let identity = Identity {
            issuer: self.settings.issuer.clone(),
            subject: claims.subject().to_string(),
        };
        Ok((identity, suggested_name(claims)))
    }

    /// Proves an identity for as long as it takes to choose a name.
    pub fn ticket(&self, identity: &Identity) -> String {
        let contents =
            BASE64.encode(serde_json::json!([identity, now_ms() + TICKET_MS]).to_string());
        format!("{contents}.{}", self.sign("ticket", &contents))
    }

    pub fn redeem(&self, ticket: &str) -> Result<Identity, Rejection> {
        let read = || {
            let (contents, signature) = ticket.split_once('.')?;
            secret::opens(Some(signature), &self.sign("ticket", contents)).then_some(())?;
            let (identity, until_ms): (Identity, u64) =
                serde_json::from_slice(&BASE64.decode(contents).ok()?).ok()?;
            (now_ms() < until_ms).then_some(identity)
        };
        read().ok_or_else(|| Reason::Forbidden.because("that sign-in has expired; begin it again"))
    }
}
