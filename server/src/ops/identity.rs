//! The key by which clients know this server, and the certificates that it shows.
//!
//! The service's own key is a small authority that is kept in the database. It signs short-lived
//! certificates, because a browser pins only those valid for under 14 days. Native clients trust
//! the authority, and so never notice a renewal. Where the host has a certificate from a public authority,
//! native clients are also shown that the service's key vouches for it, to the same end.

use std::{collections::HashMap, sync::Arc};

use bastide_protocol::{ALPN, Digest, NODE_NAME, endorsed_name};
use bastide_store::secret;
use parking_lot::Mutex;
use rcgen::{
    BasicConstraints, CertificateParams, CustomExtension, DnType, ExtendedKeyUsagePurpose, IsCa,
    Issuer, KeyPair, PublicKeyData,
};
use rustls::{
    crypto::CryptoProvider,
    pki_types::{CertificateDer, PrivateKeyDer, PrivatePkcs8KeyDer, pem::PemObject},
    server::{ClientHello, ResolvesServerCert},
    sign::CertifiedKey,
};
use time::{Duration, OffsetDateTime};

use super::{
    addresses::parse_origin,
    certificate::{Certificate, KeyError, unusable},
    config::Config,
};

/// The protocol by which other nodes connect.
pub(crate) const TRUNK_ALPN: &[u8] = b"bastide-node/1";

/// The protocol by which an authority checks that this server has its domain: RFC 8737.
pub(crate) const ACME_ALPN: &[u8] = b"acme-tls/1";

const KEY: &str = "the table service_key";
/// A certificate is announced for one term and shown for the next.
const TERM: Duration = Duration::days(5);
/// Allowed at both ends for a browser whose clock is wrong.
const SKEW: Duration = Duration::days(1);

#[derive(Debug)]
pub(crate) struct Identity {
    fingerprint: Digest,
    /// Derived from the private key, and so the same after a restart.
    secret: Digest,
    authority: Authority,
    /// The host's certificate, which clients are shown in place of the authority's.
    given: Mutex<Option<Given>>,
    /// By domain, the digests that answer an authority's challenges.
    pub challenges: Mutex<HashMap<String, Digest>>,
}

#[derive(Debug)]
struct Given {
    certificate: Arc<Certificate>,
    /// Its chain for native clients, and when that was made.
    endorsed: Option<(OffsetDateTime, Arc<CertifiedKey>)>,
}

/// What TCP shows.
#[derive(Debug)]
pub(crate) struct Https {
    identity: Arc<Identity>,
    /// For browsers, unless the host has a certificate.
    own: Arc<CertifiedKey>,
}

#[derive(Debug)]
struct Authority {
    issuer: Issuer<'static, KeyPair>,
    certificate: CertificateDer<'static>,
    leaves: Mutex<Option<Leaves>>,
}

#[derive(Clone, Debug)]
struct Leaves {
    since: OffsetDateTime,
    current: Arc<CertifiedKey>,
    next: Arc<CertifiedKey>,
}

#[expect(deprecated, reason = "ring has no post-quantum key exchange, but it builds anywhere")]
pub(crate) fn provider() -> CryptoProvider {
    let mut provider = rustls::crypto::ring::default_provider();
    // It would be chosen over the rest, and costs ten times as much when a crowd reconnects.
    provider.kx_groups.retain(|group| group.name() != rustls::NamedGroup::secp384r1);
    provider
}

/// TLS that shows one of these certificates, for one of `protocols`.
pub(crate) fn tls(
    certificates: Arc<dyn rustls::server::ResolvesServerCert>,
    protocols: &[&[u8]],
) -> Result<rustls::ServerConfig, rustls::Error> {
    let provider = provider().into();
    let mut tls = (rustls::ServerConfig::builder_with_provider(provider))
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_cert_resolver(certificates);
    tls.alpn_protocols = protocols.iter().map(|name| name.to_vec()).collect();
    Ok(tls)
}

/// Browsers are sure to pin P-256 alone, and it signs a handshake far faster than P-384.
fn new_key() -> Result<KeyPair, rcgen::Error> {
    KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)
}

/// A certificate for HTTPS and its key, as PEM. It is kept for good, because a browser that has been
/// told to accept one asks again at every change.
pub(crate) fn fresh_certificate(config: &Config) -> Result<String, KeyError> {
    let public = config.advertise.iter().filter_map(|it| parse_origin(&format!("https://{it}")));
    let public =
        public.filter_map(|url| Some(url.host_str()?.trim_matches(['[', ']']).to_string()));
    let names = ["localhost", "127.0.0.1"].map(String::from).into_iter().chain(public);
    let make = || {
        let (key, mut params) = (new_key()?, CertificateParams::new(Vec::from_iter(names))?);
        // Firefox refuses two certificates of one name and serial number, so the name is unique.
        params.distinguished_name.push(DnType::CommonName, format!("Bastide {}", secret::code()));
        params.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
        Ok::<_, rcgen::Error>(params.self_signed(&key)?.pem() + &key.serialize_pem())
    };
    make().map_err(unusable(KEY.as_ref()))
}

impl Identity {
    /// A new key, as PEM.
    pub fn fresh_key() -> Result<String, KeyError> {
        Ok(new_key().map_err(unusable(KEY.as_ref()))?.serialize_pem())
    }

    pub fn new(pem: &str) -> Result<Self, KeyError> {
        KeyPair::from_pem(pem).and_then(Self::of).map_err(unusable(KEY.as_ref()))
    }

    /// The host's certificate.
    pub fn given(&self) -> Option<Arc<Certificate>> {
        Some(self.given.lock().as_ref()?.certificate.clone())
    }

    /// Shows this to new connections, and gives whether it is new. Those that are open stay as they are.
    pub fn show(&self, certificate: Certificate) -> bool {
        let mut given = self.given.lock();
        let is_new =
            given.as_ref().is_none_or(|it| it.certificate.pair.cert != certificate.pair.cert);
        if is_new {
            *given = Some(Given { certificate: certificate.into(), endorsed: None });
        }
        is_new
    }

    fn of(key: KeyPair) -> Result<Self, rcgen::Error> {
        let mut params = CertificateParams::default();
        params.distinguished_name.push(DnType::CommonName, "Bastide service");
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        let certificate = params.self_signed(&key)?.into();
        let (fingerprint, secret) =
            (Digest::of(key.subject_public_key_info()), Digest::of(key.serialized_der()));
        let authority =
            Authority { issuer: Issuer::new(params, key), certificate, leaves: None.into() };
        Ok(Self {
            fingerprint,
            secret,
            authority,
            given: None.into(),
            challenges: Mutex::default(),
        })
    }

    /// What HTTPS shows: the host's certificate, or else the service's `own`.
    pub fn https(self: &Arc<Self>, own: &str, config: &Config) -> Result<Https, KeyError> {
        let certificate =
            CertificateDer::from_pem_slice(own.as_bytes()).map_err(unusable(KEY.as_ref()))?;
        let key = PrivateKeyDer::from_pem_slice(own.as_bytes()).map_err(unusable(KEY.as_ref()))?;
        if !config.has_certificate() {
            let hash = Digest::of(&certificate);
            tracing::info!("over HTTPS, browsers are shown a certificate with the SHA-256 {hash}");
        }
        let pair = CertifiedKey::from_der(vec![certificate], key, &provider());
        Ok(Https { identity: self.clone(), own: pair.map_err(unusable(KEY.as_ref()))?.into() })
    }

    /// The SHA-256 of the public key that native clients trust.
    pub fn fingerprint(&self) -> Digest {
        self.fingerprint
    }

    /// What has signed the certificates that the nodes show each other.
    pub fn authority(&self) -> CertificateDer<'static> {
        self.authority.certificate.clone()
    }

    /// A key for one `purpose` that only this service can know.
    pub fn derive(&self, purpose: &str) -> [u8; 32] {
        Digest::of([&self.secret.0, purpose.as_bytes()].concat()).0
    }

    /// What a browser must pin. It includes the next certificate, so that a renewal between a
    /// browser's asking and its connecting does no harm.
    pub fn browser_hashes(&self, now: OffsetDateTime) -> Vec<Digest> {
        let leaves = self.authority.leaves(now).filter(|_| self.given().is_none());
        let leaves = leaves.into_iter().flat_map(|it| [it.current, it.next]);
        leaves.map(|leaf| Digest::of(&leaf.cert[0])).collect()
    }

    fn shown(&self, native: bool, now: OffsetDateTime) -> Option<Arc<CertifiedKey>> {
        if let Some(Given { certificate, endorsed }) = &mut *self.given.lock() {
            if !native {
                return Some(certificate.pair.clone());
            } else if endorsed
                .as_ref()
                .is_none_or(|it| !(Duration::ZERO..TERM).contains(&(now - it.0)))
            {
                let endorsement = self.authority.sign(&endorsed_name(certificate.key), now)?;
                let mut pair = CertifiedKey::clone(&certificate.pair);
                pair.cert.extend([endorsement.cert[0].clone(), self.authority()]);
                *endorsed = Some((now, pair.into()));
            }
            return endorsed.as_ref().map(|it| it.1.clone());
        }
        let mut pair = self.authority.leaves(now)?.current;
        if native {
            Arc::make_mut(&mut pair).cert.push(self.authority());
        }
        Some(pair)
    }
}

fn offers(hello: &ClientHello<'_>, protocol: &[u8]) -> bool {
    hello.alpn().is_some_and(|mut offered| offered.any(|it| it == protocol))
}

impl ResolvesServerCert for Identity {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let now = OffsetDateTime::now_utc();
        match offers(&hello, TRUNK_ALPN) {
            true => Some(self.authority.leaves(now)?.current),
            false => self.shown(offers(&hello, ALPN), now),
        }
    }
}

impl ResolvesServerCert for Https {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        if offers(&hello, ACME_ALPN) {
            let domain = hello.server_name()?;
            let digest = *self.identity.challenges.lock().get(domain)?;
            answer_to_challenge(domain, digest)
        } else if offers(&hello, ALPN) {
            // A native client, which knows the service by one key over both UDP and TCP.
            self.identity.shown(true, OffsetDateTime::now_utc())
        } else {
            Some(self.identity.given().map_or(self.own.clone(), |it| it.pair.clone()))
        }
    }
}

fn answer_to_challenge(domain: &str, digest: Digest) -> Option<Arc<CertifiedKey>> {
    let (key, mut params) = (new_key().ok()?, CertificateParams::new([domain.into()]).ok()?);
    params.custom_extensions.push(CustomExtension::new_acme_identifier(&digest.0));
    let chain = vec![params.self_signed(&key).ok()?.into()];
    let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
    // Checking the pair would trip over the extension, which is critical.
    Some(CertifiedKey::new(chain, provider().key_provider.load_private_key(key).ok()?).into())
}

impl Authority {
    /// Renews on use and by the wall clock, so that a machine that has slept is never behind.
    fn leaves(&self, now: OffsetDateTime) -> Option<Leaves> {
        let mut leaves = self.leaves.lock();
        let current = match leaves.as_ref().map(|leaves| (leaves, now - leaves.since)) {
            Some((leaves, age)) if (Duration::ZERO..TERM).contains(&age) => {
                return Some(leaves.clone());
            }
            Some((leaves, age)) if (TERM..TERM + SKEW / 2).contains(&age) => leaves.next.clone(),
            _ => self.sign(NODE_NAME, now)?,
        };
        *leaves = Some(Leaves { since: now, current, next: self.sign(NODE_NAME, now)? });
        leaves.clone()
    }

    fn sign(&self, name: &str, now: OffsetDateTime) -> Option<Arc<CertifiedKey>> {
        let sign = || -> Result<_, Box<dyn std::error::Error>> {
            let key = new_key()?;
            let mut params = CertificateParams::new([name.into()])?;
            params.distinguished_name.push(DnType::CommonName, NODE_NAME);
            params.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
            (params.not_before, params.not_after) = (now - SKEW, now + 2 * TERM + 2 * SKEW);
            let chain = vec![params.signed_by(&key, &self.issuer)?.into()];
            let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
            Ok(CertifiedKey::from_der(chain, key, &provider())?.into())
        };
        sign().inspect_err(|error| tracing::error!(%error, "cannot make a certificate")).ok()
    }
}

#[cfg(test)]
mod tests {
    use rustls::{
        RootCertStore, client::verify_server_cert_signed_by_trust_anchor, pki_types::UnixTime,
        server::ParsedCertificate,
    };

    use super::*;

    #[test]
    fn certificates_renew_under_one_key_and_each_is_announced_before_it_is_shown() {
        let identity = Identity::of(new_key().unwrap()).unwrap();
        let start = OffsetDateTime::now_utc();
        let mut announced = identity.browser_hashes(start);
        let mut seen = std::collections::HashSet::new();
        for now in (1..24 * 40).map(|hours| start + Duration::hours(hours)) {
            let chain = identity.shown(true, now).unwrap().cert.clone();
            assert_eq!(identity.shown(false, now).unwrap().cert, chain[..1]);
            assert!(announced.contains(&Digest::of(&chain[0])), "a surprise at {now}");
            announced = identity.browser_hashes(now);
            if seen.insert(Digest::of(&chain[0])) {
                assert_valid(&identity, &chain, now - SKEW + Duration::minutes(1));
                assert_valid(&identity, &chain, now + TERM + SKEW);
            }
        }
        assert_eq!(seen.len(), 8);
    }

    #[test]
    fn after_a_long_sleep_the_certificate_is_valid_at_once() {
        let identity = Identity::of(new_key().unwrap()).unwrap();
        let later = OffsetDateTime::now_utc() + Duration::days(100);
        identity.shown(true, OffsetDateTime::now_utc()).unwrap();
        assert_valid(&identity, &identity.shown(true, later).unwrap().cert, later);
    }

    fn assert_valid(identity: &Identity, chain: &[CertificateDer], at: OffsetDateTime) {
        let [leaf, authority] = [0, 1].map(|i| ParsedCertificate::try_from(&chain[i]).unwrap());
        assert_eq!(Digest::of(authority.subject_public_key_info()), identity.fingerprint());
        let mut roots = RootCertStore::empty();
        roots.add(chain[1].clone()).unwrap();
        let at =
            UnixTime::since_unix_epoch(std::time::Duration::from_secs(at.unix_timestamp() as u64));
        let algorithms = provider().signature_verification_algorithms.all;
        verify_server_cert_signed_by_trust_anchor(&leaf, &roots, &[], at, algorithms).unwrap();
    }
}
