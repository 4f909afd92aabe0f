//! QUIC between nodes, on the port that clients use. The one that answers shows a certificate of the
//! service's key, and the one that dials proves that it has that key too.

use std::{collections::HashMap, error::Error, sync::Arc, time::Duration};

use bastide_protocol::NODE_NAME;
use bastide_store::NodeId;
use parking_lot::Mutex;
use quinn::{
    ClientConfig, Connection, Endpoint, SendStream, TransportConfig, VarInt,
    crypto::rustls::QuicClientConfig,
};
use ring::hmac;

use super::{
    members::Members,
    streams::{Opening, Reader, write},
};
use crate::ops::identity::{Identity, TRUNK_ALPN, provider};

/// One for each match that the other node's clients take part in.
const STREAMS: VarInt = VarInt::from_u32(32_768);
const WINDOW: VarInt = VarInt::from_u32(64 << 20);

pub(crate) type Failure = Box<dyn Error + Send + Sync>;

pub(crate) struct Trunks {
    endpoint: Endpoint,
    config: ClientConfig,
    key: hmac::Key,
    /// Each is locked while it is dialled.
    connections: Mutex<HashMap<NodeId, Arc<tokio::sync::Mutex<Option<Connection>>>>>,
}

/// What only the two ends of this connection know, so that a proof fits no other.
fn challenge(connection: &Connection) -> Result<[u8; 32], Failure> {
    let mut bytes = [0; 32];
    let exported = connection.export_keying_material(&mut bytes, b"EXPORTER-bastide-trunk", &[]);
    exported.map(|()| bytes).map_err(|_| "the connection has no keys".into())
}

impl Trunks {
    pub fn new(endpoint: Endpoint, identity: &Identity) -> Result<Self, Failure> {
        let mut roots = rustls::RootCertStore::empty();
        roots.add(identity.authority())?;
        let mut tls = rustls::ClientConfig::builder_with_provider(provider().into())
            .with_protocol_versions(&[&rustls::version::TLS13])?
            .with_root_certificates(roots)
            .with_no_client_auth();
        tls.alpn_protocols = vec![TRUNK_ALPN.to_vec()];
        let mut transport = TransportConfig::default();
        (transport.initial_rtt(Duration::from_millis(20)).receive_window(WINDOW))
            .keep_alive_interval(Some(Duration::from_secs(1)))
            .max_idle_timeout(Some(VarInt::from_u32(5000).into()));
        let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
        config.transport_config(transport.into());
        let key = hmac::Key::new(hmac::HMAC_SHA256, &identity.derive("trunk"));
        Ok(Self { endpoint, config, key, connections: Mutex::default() })
    }

    pub(super) fn keep_only(&self, members: &Members) {
        self.connections.lock().retain(|&node, _| members.member(node).is_some());
    }

    async fn dial(&self, address: &str) -> Result<Connection, Failure> {
        let has_ipv6 = self.endpoint.local_addr()?.is_ipv6();
        let mut found = tokio::net::lookup_host(address).await?;
        let to = found.find(|it| has_ipv6 || it.is_ipv4()).ok_or("it has no address in reach")?;
        let connection = self.endpoint.connect_with(self.config.clone(), to, NODE_NAME)?.await?;
        let proof = hmac::sign(&self.key, &challenge(&connection)?);
        connection.open_uni().await?.write_all(proof.as_ref()).await?;
        Ok(connection)
    }

    /// Opens a stream to the node at `address`.
    pub(super) async fn open(
        &self,
        (node, address): (NodeId, &str),
        opening: Opening,
    ) -> Result<(SendStream, Reader), Failure> {
        let known = self.connections.lock().entry(node).or_default().clone();
        let mut known = known.lock().await;
        let connection = match known.clone().filter(|it| it.close_reason().is_none()) {
            Some(connection) => connection,
            None => known.insert(self.dial(address).await?).clone(),
        };
        drop(known);
        let (mut send, recv) = connection.open_bi().await?;
        write(&mut send, &[opening]).await.ok_or("it has hung up")?;
        Ok((send, Reader::new(recv)))
    }

    /// Fails unless the other end is a node of this service.
    pub async fn verify(&self, connection: &Connection) -> Result<(), Failure> {
        let mut proof = [0; 32];
        connection.accept_uni().await?.read_exact(&mut proof).await?;
        hmac::verify(&self.key, &challenge(connection)?, &proof)
            .map_err(|_| "the caller lacks the service's key")?;
        connection.set_max_concurrent_bi_streams(STREAMS);
        connection.set_receive_window(WINDOW);
        connection.set_send_window(WINDOW.into_inner());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_caller_without_the_services_key_is_not_taken_for_a_node() {
        let identity = Arc::new(Identity::new(&Identity::fresh_key().unwrap()).unwrap());
        let node = || {
            let tls = crate::ops::identity::tls(identity.clone(), &[TRUNK_ALPN]).unwrap();
            let tls = quinn::crypto::rustls::QuicServerConfig::try_from(tls).unwrap();
            let config = quinn::ServerConfig::with_crypto(Arc::new(tls));
            let endpoint = Endpoint::server(config, "127.0.0.1:0".parse().unwrap()).unwrap();
            Trunks::new(endpoint, &identity).unwrap()
        };
        let (callee, impostor) =
            (node(), Trunks { key: hmac::Key::new(hmac::HMAC_SHA256, b"a guess"), ..node() });
        let address = callee.endpoint.local_addr().unwrap().to_string();
        for (caller, verdict) in
            [(node(), None), (impostor, Some("the caller lacks the service's key"))]
        {
            let answer = async {
                let connection = callee.endpoint.accept().await.unwrap().await.unwrap();
                callee.verify(&connection).await.err().map(|it| it.to_string())
            };
            let (_call, answer) = tokio::join!(caller.dial(&address), answer);
            assert_eq!(answer.as_deref(), verdict);
        }
    }
}
