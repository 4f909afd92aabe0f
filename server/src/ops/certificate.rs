//! A certificate that the host has from an authority.

use std::{fmt::Display, path::Path, sync::Arc};

use bastide_protocol::Digest;
use rustls::{
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    sign::CertifiedKey,
};
use time::OffsetDateTime;

use super::config::Tls;

/// A key or a certificate that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot use {}: {cause}", path.display())]
pub struct KeyError {
    path: std::path::PathBuf,
    cause: String,
}

pub(super) fn unusable<E: Display>(path: &Path) -> impl Fn(E) -> KeyError {
    move |cause| KeyError { path: path.into(), cause: cause.to_string() }
}

/// A chain of certificates and its key.
#[derive(Debug)]
pub struct Certificate {
    pub(crate) pair: Arc<CertifiedKey>,
    /// The SHA-256 of its public key.
    pub(crate) key: Digest,
    not_before: OffsetDateTime,
    not_after: OffsetDateTime,
}

impl Certificate {
    /// Reads the files.
    pub fn from_files(Tls { certificate, key }: &Tls) -> Result<Self, KeyError> {
        let read = |path: &Path| std::fs::read(path).map_err(unusable(path));
        Self::parse((certificate, &read(certificate)?), (key, &read(key)?))
    }

    /// From PEM that holds both the chain and the key.
    pub(crate) fn from_pem(pem: &str) -> Result<Self, KeyError> {
        let both = (Path::new("the authority's certificate"), pem.as_bytes());
        Self::parse(both, both)
    }

    fn parse(
        (file, chain): (&Path, &[u8]),
        (key_file, key): (&Path, &[u8]),
    ) -> Result<Self, KeyError> {
        let unmarked = |pem| <[u8]>::strip_prefix(pem, b"\xEF\xBB\xBF").unwrap_or(pem);
        let chain: Vec<_> = CertificateDer::pem_slice_iter(unmarked(chain))
            .collect::<Result<_, _>>()
            .map_err(unusable(file))?;
        let leaf = chain.first().ok_or("it holds no certificate in PEM").map_err(unusable(file))?;
        let (_, leaf) = x509_parser::parse_x509_certificate(leaf).map_err(unusable(file))?;
        let (validity, digest) = (leaf.validity(), Digest::of(leaf.public_key().raw));
        let (not_before, not_after) =
            (validity.not_before.to_datetime(), validity.not_after.to_datetime());
        let private = PrivateKeyDer::from_pem_slice(unmarked(key));
        let private = private
            .map_err(|_| "it holds no unencrypted private key in PEM")
            .map_err(unusable(key_file))?;
        let pair =
            CertifiedKey::from_der(chain, private, &super::identity::provider()).map_err(|why| {
                match why {
                    rustls::Error::InconsistentKeys(_) => {
                        format!("it is not the key of {}", file.display())
                    }
                    other => other.to_string(),
                }
            });
        Ok(Self {
            pair: pair.map_err(unusable(key_file))?.into(),
            key: digest,
            not_before,
            not_after,
        })
    }

    /// When it expires, in seconds since 1970.
    pub fn expiry_s(&self) -> i64 {
        self.not_after.unix_timestamp()
    }

    /// When it expires, for people.
    pub fn expiry(&self) -> String {
        for_people(self.not_after)
    }

    /// Whether it is for this domain or address.
    pub fn is_for(&self, name: &str) -> bool {
        let leaf = rustls::server::ParsedCertificate::try_from(&self.pair.cert[0]);
        leaf.ok()
            .zip(name.try_into().ok())
            .is_some_and(|(leaf, name)| rustls::client::verify_server_name(&leaf, &name).is_ok())
    }

    /// Whether less than this part of its life is left.
    pub(crate) fn has_less_left_than(&self, part: f64) -> bool {
        self.not_after - OffsetDateTime::now_utc() < (self.not_after - self.not_before) * part
    }

    /// Why clients refuse it now, if they do.
    pub fn fault(&self) -> Option<String> {
        let now = OffsetDateTime::now_utc();
        let clock = format!("this machine's clock, which says {}", for_people(now));
        if now > self.not_after {
            Some(format!("the certificate expired at {}. Renew it, or set {clock}", self.expiry()))
        } else {
            let start = for_people(self.not_before);
            (now < self.not_before)
                .then(|| format!("the certificate is not valid until {start}. Check {clock}"))
        }
    }

    /// What to tell the host, if it should have been renewed by now.
    pub fn reminder(&self) -> Option<String> {
        let is_soon = self.not_after - OffsetDateTime::now_utc() < time::Duration::days(14);
        (is_soon && self.has_less_left_than(0.2)).then(|| {
            format!("the certificate expires at {}, and has not been renewed", self.expiry())
        })
    }
}

fn for_people(time: OffsetDateTime) -> String {
    format!("{} {:02}:{:02} UTC", time.date(), time.hour(), time.minute())
}
