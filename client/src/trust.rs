//! How a client knows that it has reached the right server. There is no way to skip the check.

use std::{
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use bastide_protocol::{ALPN, Digest, NODE_NAME, endorsed_name};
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
    /// An authority's certificate, or else any key the first time and the same from then on. This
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

/// What a server has shown, and when.
struct Shown<'a> {
    leaf: &'a CertificateDer<'a>,
    chain: &'a [CertificateDer<'a>],
    now: UnixTime,
}

fn key_of(certificate: &CertificateDer<'_>) -> Result<Digest, rustls::Error> {
    Ok(Digest::of(ParsedCertificate::try_from(certificate)?.subject_public_key_info()))
}

impl Shown<'_> {
    fn is_signed(&self, roots: &RootCertStore, name: &ServerName<'_>) -> Result<(), rustls::Error> {
        let (leaf, algorithms) =
            (self.leaf.try_into()?, PROVIDER.signature_verification_algorithms.all);
        verify_server_cert_signed_by_trust_anchor(&leaf, roots, self.chain, self.now, algorithms)?;
        verify_server_name(&leaf, name)
    }

    /// The service's own key, which comes last. It signs a node's certificate, or else one that vouches
    /// for the key of the host's.
    fn service_key(&self) -> Result<Digest, rustls::Error> {
        let (leaf, name, service) = match self.chain {
            [] => return Err(CertificateError::UnknownIssuer.into()),
            [service] => (self.leaf, NODE_NAME.into(), service),
            [.., endorsement, service] => (endorsement, endorsed_name(key_of(self.leaf)?), service),
        };
        let mut roots = RootCertStore::empty();
        roots.add(service.clone())?;
        let name = ServerName::try_from(name).map_err(|_| CertificateError::NotValidForName)?;
        Shown { leaf, chain: &[], now: self.now }.is_signed(&roots, &name)?;
        key_of(service)
    }
}

/// What to say if a certificate was refused for its dates.
fn clock_trouble(error: &rustls::Error) -> Option<String> {
    let span = |a: &UnixTime, b: &UnixTime| match a.as_secs().abs_diff(b.as_secs()) / 60 {
        minutes @ ..120 => format!("{minutes} min"),
        minutes @ ..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    };
    let rustls::Error::InvalidCertificate(error) = error else { return None };
    match error {
        CertificateError::ExpiredContext { time, not_after } => Some(format!(
            "by this machine's clock its certificate expired {} ago. Set this clock if it is ahead; otherwise \
             the server's clock is behind, or its host must renew the certificate",
            span(time, not_after)
        )),
        CertificateError::NotValidYetContext { time, not_before } => Some(format!(
            "by this machine's clock its certificate is not valid for another {}. Set this clock if it is \
             behind; otherwise the server's clock is ahead",
            span(time, not_before)
        )),
        _ => None,
    }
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
            .with_safe_default_protocol_versions()?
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
    /// key, and so only then is anything written down.
    pub fn conclude(&self, address: &str) -> Result<Trust, String> {
        let shown = self.verdict.lock().clone().ok_or("it showed no certificate")??;
        // A pin stays beside an authority's word: a proxy may have the TCP port, and the server itself UDP.
        let is_news =
            self.expected.as_ref().is_none_or(|it| *it != shown && shown != Trust::Authority);
        if let (Trust::FirstUse(file), true) = (&self.trust, is_news) {
            known::remember(file, address, &shown)?;
            if let Trust::Fingerprint(fingerprint) = shown {
                tracing::info!("trusting {address} from now on by its fingerprint {fingerprint}");
            }
        }
        Ok(shown)
    }

    fn judge(&self, shown: &Shown<'_>, name: &ServerName<'_>) -> Result<Trust, String> {
        let (own_key, service_key) =
            (key_of(shown.leaf).map_err(|why| why.to_string())?, shown.service_key());
        // The service's key outlives every certificate.
        let key = *service_key.as_ref().unwrap_or(&own_key);
        if matches!(self.expected, Some(Trust::Fingerprint(pin)) if pin == key || pin == own_key) {
            return Ok(Trust::Fingerprint(key));
        }
        // A node's own certificate is no authority's, which spares reading the system's.
        let is_nodes = service_key.is_ok() && shown.chain.len() == 1;
        let public = match is_nodes || matches!(self.trust, Trust::Fingerprint(_)) {
            true => Err(CertificateError::UnknownIssuer.into()),
            false => shown.is_signed(&SYSTEM_ROOTS, name),
        };
        let Err(unvouched) = public else { return Ok(Trust::Authority) };
        if let Some(trouble) =
            service_key.as_ref().err().into_iter().chain([&unvouched]).find_map(clock_trouble)
        {
            return Err(trouble);
        }
        let why = match &self.expected {
            None => return Ok(Trust::Fingerprint(key)),
            Some(Trust::Fingerprint(pin)) => {
                format!("its key has the fingerprint {key}, and not {pin}")
            }
            Some(_) => format!("no trusted authority vouches for it ({unvouched})"),
        };
        Err(match &self.trust {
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
        let verdict = self.judge(&Shown { leaf, chain, now }, name);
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use rcgen::{BasicConstraints, CertificateParams, IsCa, Issuer, KeyPair, date_time_ymd};

    use super::*;

    /// A service's certificate, and one that it has signed for `name` and for March 2030.
    fn signed(name: &str) -> [CertificateDer<'static>; 2] {
        let (key, mut service) = (KeyPair::generate().unwrap(), CertificateParams::default());
        service.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        service.distinguished_name.push(rcgen::DnType::CommonName, "service");
        let mut leaf = CertificateParams::new([name.into()]).unwrap();
        (leaf.not_before, leaf.not_after) = (date_time_ymd(2030, 3, 1), date_time_ymd(2030, 3, 13));
        let own = service.self_signed(&key).unwrap().into();
        [
            leaf.signed_by(&KeyPair::generate().unwrap(), &Issuer::new(service, key))
                .unwrap()
                .into(),
            own,
        ]
    }

    fn judged(
        trust: Trust,
        chain: &[CertificateDer<'_>],
        month: u8,
        day: u8,
    ) -> Result<Trust, String> {
        let now = UnixTime::since_unix_epoch(Duration::from_secs(
            date_time_ymd(2030, month, day).unix_timestamp() as u64,
        ));
        let shown = Shown { leaf: &chain[0], chain: &chain[1..], now };
        Check::new(&trust, "a.example:1").unwrap().judge(&shown, &"a.example".try_into().unwrap())
    }

    #[test]
    fn a_wrong_clock_is_named_and_pins_nothing() {
        let chain = signed(NODE_NAME);
        let pin = Trust::Fingerprint(key_of(&chain[1]).unwrap());
        for trust in [pin.clone(), Trust::FirstUse("no such file".into())] {
            assert_eq!(judged(trust.clone(), &chain, 3, 2), Ok(pin.clone()));
            for (month, day, told) in [(2, 27, "another 2 days"), (3, 16, "3 days ago")] {
                let why = judged(trust.clone(), &chain, month, day).unwrap_err();
                assert!(
                    why.contains("clock") && why.contains(told) && !why.contains("key"),
                    "{why}"
                );
            }
        }
    }

    #[test]
    fn a_service_vouches_for_its_hosts_key_and_for_no_other() {
        let ([hosts, _], [strangers, _]) = (signed("a.example"), signed("a.example"));
        let [endorsement, service] = signed(&endorsed_name(key_of(&hosts).unwrap()));
        let [pin, old_pin] = [&service, &hosts].map(|it| Trust::Fingerprint(key_of(it).unwrap()));
        let mut chain = [hosts, endorsement, service];
        assert_eq!(judged(pin.clone(), &chain, 3, 2), Ok(pin.clone()));
        assert_eq!(judged(old_pin, &chain, 3, 2), Ok(pin.clone()));
        chain[0] = strangers;
        assert!(judged(pin, &chain, 3, 2).unwrap_err().contains("fingerprint"));
    }
}
