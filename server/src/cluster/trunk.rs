//! QUIC between nodes, on the port that clients use. The one that answers shows a certificate of the
//! service's key, and the one that dials proves that it has that key too.

use std::{collections::HashMap, error::Error, sync::Arc, time::Duration};

use bastide_protocol::NODE_NAME;
use parking_lot::Mutex;
use quinn::{
    ClientConfig, Connection, Endpoint, SendStream, TransportConfig, VarInt,
    crypto::rustls::QuicClientConfig,
};
use ring::hmac;
use tokio::time::timeout;

use super::{
    NodeId, Roll, envoy, tenancy,
    wire::{Opening, Reader, write},
};
use crate::{identity::Identity, node::Node};

pub(crate) const TRUNK_ALPN: &[u8] = b"bastide-node/1";
/// One for each match that the other node's clients take part in.
const STREAMS: VarInt = VarInt::from_u32(32_768);
const WINDOW: VarInt = VarInt::from_u32(64 << 20);
const DIALLING: Duration = Duration::from_secs(4);
/// A node that has just joined is on the roll after this long.
const JOINING: Duration = Duration::from_secs(1);

pub(crate) type Failure = Box<dyn Error + Send + Sync>;

pub(crate) struct Trunks {
    endpoint: Endpoint,
    config: ClientConfig,
    key: hmac::Key,
    /// Each is locked while it is dialled.
    lines: Mutex<HashMap<NodeId, Arc<tokio::sync::Mutex<Option<Connection>>>>>,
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
        let mut tls =
            rustls::ClientConfig::builder_with_provider(crate::identity::provider().into())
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
        Ok(Self { endpoint, config, key, lines: Mutex::default() })
    }

    pub(super) fn keep_only(&self, roll: &Roll) {
        self.lines.lock().retain(|&node, _| roll.member(node).is_some());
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

impl Node {
    /// Where another node is, if it is on the roll or comes to be in a moment.
    pub async fn trunk_of(&self, node: NodeId) -> Option<String> {
        let mut roll = self.cluster.roll.subscribe();
        let listed = timeout(JOINING, roll.wait_for(|roll| roll.member(node).is_some()));
        Some(listed.await.ok()?.ok()?.member(node)?.trunk.clone())
    }

    /// Opens a stream to another node.
    pub async fn call(
        &self,
        to: NodeId,
        opening: Opening,
    ) -> Result<(SendStream, Reader), Failure> {
        let calling = async {
            let address = self.trunk_of(to).await.ok_or("it has gone")?;
            let line = self.trunks.lines.lock().entry(to).or_default().clone();
            let mut line = line.lock().await;
            let connection = match line.clone().filter(|it| it.close_reason().is_none()) {
                Some(connection) => connection,
                None => line.insert(self.trunks.dial(&address).await?).clone(),
            };
            drop(line);
            let (mut send, recv) = connection.open_bi().await?;
            write(&mut send, &[opening]).await.ok_or("it has hung up")?;
            Ok((send, Reader::new(recv)))
        };
        timeout(DIALLING, calling).await.map_err(|_| "it does not answer")?
    }

    /// Succeeds if `other` has its own lease, and has not `own` on its roll.
    pub(super) async fn has_expelled(&self, other: NodeId, own: NodeId) -> Result<(), Failure> {
        let (_send, mut reader) = self.call(other, Opening::Standing(own)).await?;
        (reader.next().await == Some(true)).then_some(()).ok_or("it has not".into())
    }
}

/// Answers the streams of a node that has been verified.
pub(crate) async fn serve(node: Arc<Node>, connection: Connection) {
    while let Ok((mut send, recv)) = connection.accept_bi().await {
        let (node, mut reader) = (node.clone(), Reader::new(recv));
        tokio::spawn(async move {
            match reader.next().await {
                Some(Opening::Match(host, match_id)) if host == node.cluster.own() => {
                    envoy::serve(node, match_id, send, reader).await;
                }
                Some(Opening::Standing(asker)) => {
                    let is_gone = node.cluster.roll.borrow().member(asker).is_none();
                    write(&mut send, &[is_gone && node.cluster.is_leased()]).await;
                }
                Some(Opening::Regions(match_id, epoch)) => {
                    if let Err(why) = tenancy::serve(node, (match_id, epoch), send, reader).await {
                        tracing::warn!(id = %match_id, "its regions are given up: {why}");
                    }
                }
                Some(Opening::Border(match_id, epoch, from)) => {
                    tenancy::listen(&node, (match_id, epoch), from, reader).await;
                }
                _ => {}
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::transport::{bind, quic};

    #[tokio::test]
    async fn a_caller_without_the_services_key_is_not_taken_for_a_node() {
        let identity = Arc::new(Identity::new(&Identity::fresh_key().unwrap(), None).unwrap());
        let node = || {
            let (_, udp) = bind("127.0.0.1:0".parse().unwrap()).unwrap();
            Trunks::new(quic::endpoint(udp, &identity, "").unwrap(), &identity).unwrap()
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
