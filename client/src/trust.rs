//! How a client knows that it has reached the right server. There is no way to skip the check.

use std::{
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use bastide_protocol::{ALPN, Digest, NODE_NAME};
use parking_lot::Mutex;
use rustls::{
    CertificateError, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature},
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};

use crate::known;

/// What a server must show.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trust {
    /// A certificate for its name, from an authority that this system trusts.
    Authority,
    /// The key with this SHA-256, which a server prints when it starts.
    Fingerprint(Digest),
    /// An authority's certificate or else any key the first time, and the same from then on. This
    /// file remembers which.
    FirstUse(PathBuf),
}

#[expect(deprecated, reason = "ring has no post-quantum key exchange, but it builds anywhere")]
pub(crate) static PROVIDER: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| {
    let mut provider = rustls::crypto::ring::default_provider();
    // Offered P-384, rustls takes it, whatever the order, at ten times the cost and a round trip.
    provider.kx_groups = vec![rustls::crypto::ring::kx_group::X25519];
    provider.into()
});

static SYSTEM_ROOTS: LazyLock<RootCertStore> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    roots
});

/// Checks one server, and keeps its verdict, which TLS reports only as an alert.
#[derive(Debug)]
pub(crate) struct Check {
    trust: Trust,
    /// What is demanded. `None` on a first use.
    expected: Option<Trust>,
    verdict: Mutex<Option<Result<Trust, String>>>,
}

impl Check {
    pub fn new(trust: &Trust, address: &str) -> Result<Arc<Self>, String> {
        let expected = match trust {
            Trust::FirstUse(file) => known::look_up(file, address)?,
            fixed => Some(fixed.clone()),
        };
        Ok(Arc::new(Self { trust: trust.clone(), expected, verdict: None.into() }))
    }

    pub fn tls(self: &Arc<Self>) -> Result<rustls::ClientConfig, rustls::Error> {
        let mut tls = rustls::ClientConfig::builder_with_provider(PROVIDER.clone())
            .with_protocol_versions(&[&rustls::version::TLS13])?
            .dangerous()
            .with_custom_certificate_verifier(self.clone())
            .with_no_client_auth();
        tls.alpn_protocols = vec![ALPN.to_vec()];
        Ok(tls)
    }

    /// Why the certificate was refused, if it was.
    pub fn refusal(&self) -> Option<String> {
        self.verdict.lock().clone()?.err()
    }

    /// What to demand from now on. Called once the handshake has proved that the server holds the
    /// key, and so only then is a first use written down.
    pub fn conclude(&self, address: &str) -> Result<Trust, String> {
        let shown = self.verdict.lock().clone().ok_or("it showed no certificate")??;
        if let (Trust::FirstUse(file), None) = (&self.trust, &self.expected) {
            known::remember(file, address, &shown)?;
            if let Trust::Fingerprint(fingerprint) = shown {
                tracing::info!("trusting {address} from now on by its fingerprint {fingerprint}");
            }
        }
        Ok(shown)
    }

    fn judge(
        &self,
        leaf: &ParsedCertificate<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        now: UnixTime,
    ) -> Result<Trust, String> {
        let signed = |roots: &RootCertStore, chain, name: &ServerName<'_>| {
            let algorithms = PROVIDER.signature_verification_algorithms.all;
            verify_server_cert_signed_by_trust_anchor(leaf, roots, chain, now, algorithms)?;
            verify_server_name(leaf, name)
        };
        // A service's own key signs its nodes' certificates; any other certificate stands alone.
        let service_key = || {
            let (issuer, mut roots) = (chain.first()?, RootCertStore::empty());
            roots.add(issuer.clone()).ok()?;
            signed(&roots, &[], &NODE_NAME.try_into().ok()?).ok()?;
            Some(ParsedCertificate::try_from(issuer).ok()?.subject_public_key_info())
        };
        let service_key = service_key();
        let key = Digest::of(service_key.clone().unwrap_or_else(|| leaf.subject_public_key_info()));
        let by_authority = || signed(&SYSTEM_ROOTS, chain, name).map(|()| Trust::Authority);
        let verdict = match &self.expected {
            None if service_key.is_some() => Ok(Trust::Fingerprint(key)),
            None => Ok(by_authority().unwrap_or(Trust::Fingerprint(key))),
            Some(Trust::Fingerprint(expected)) if *expected == key => Ok(Trust::Fingerprint(key)),
            Some(Trust::Fingerprint(expected)) => {
                Err(format!("its key has the fingerprint {key}, and not {expected}"))
            }
            Some(_) => {
                by_authority().map_err(|why| format!("no trusted authority vouches for it ({why})"))
            }
        };
        verdict.map_err(|why| match &self.trust {
            Trust::FirstUse(file) => {
                format!(
                    "{why}. If its host has changed its key, delete its line in {}",
                    file.display()
                )
            }
            _ => why,
        })
    }
}

impl ServerCertVerifier for Check {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let verdict = self.judge(&leaf.try_into()?, chain, name, now);
        match self.verdict.lock().insert(verdict) {
            Ok(_) => Ok(ServerCertVerified::assertion()),
            Err(_) => Err(CertificateError::ApplicationVerificationFailure.into()),
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(
            message,
            certificate,
            signed,
            &PROVIDER.signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(
            message,
            certificate,
            signed,
            &PROVIDER.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        PROVIDER.signature_verification_algorithms.supported_schemes()
    }
}
