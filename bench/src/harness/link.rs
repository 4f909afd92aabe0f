//! The load's own connections: native ones as the SDK makes them, and WebTransport as a browser does.

use std::{
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use bastide_protocol::{
    ALPN, ClientMessage, Encoding, Frames, NODE_NAME, ServerMessage, VERSIONS, limits, write_frame,
};
use quinn::{
    AckFrequencyConfig, ClientConfig, Endpoint, EndpointConfig, TokioRuntime, TransportConfig,
    crypto::rustls::QuicClientConfig,
};
use quinn_proto::RandomConnectionIdGenerator;
use rustls::{
    DigitallySignedStruct, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    pki_types::{CertificateDer, ServerName, UnixTime},
};
use web_transport_quinn::{RecvStream, SendStream, Session, crypto::default_provider};

/// The server is the benchmark's own, on this machine, so any certificate will do.
#[derive(Debug)]
struct AnyCertificate;

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        default_provider().signature_verification_algorithms.supported_schemes()
    }
}

/// A socket for one connection, or for several if it is `shared`. Those need ids.
pub fn socket(is_shared: bool) -> Result<Endpoint> {
    let (mut config, id_bytes) = (EndpointConfig::default(), if is_shared { 8 } else { 0 });
    config.cid_generator(move || Box::new(RandomConnectionIdGenerator::new(id_bytes)));
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).context("cannot open a socket")?;
    Ok(Endpoint::new(config, None, socket, Arc::new(TokioRuntime))?)
}

/// Sockets that last as long as the process. Each has megabytes of buffer that it never touches. If they
/// were freed, the allocator would clear all of that for the next, and 10,000 would take 30 GB.
pub fn sockets(count: usize, is_shared: bool) -> Result<Vec<Endpoint>> {
    static KEPT: Mutex<[Vec<Endpoint>; 2]> = Mutex::new([Vec::new(), Vec::new()]);
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = &mut kept[usize::from(is_shared)];
    while kept.len() < count {
        kept.push(socket(is_shared)?);
    }
    Ok(kept[..count].to_vec())
}

fn config(encoding: Encoding) -> Result<ClientConfig> {
    let tls = rustls::ClientConfig::builder_with_provider(default_provider());
    let tls = tls.with_safe_default_protocol_versions()?.dangerous();
    let mut tls =
        tls.with_custom_certificate_verifier(Arc::new(AnyCertificate)).with_no_client_auth();
    let mut transport = TransportConfig::default();
    if encoding == Encoding::Binary {
        let mut acks = AckFrequencyConfig::default();
        acks.ack_eliciting_threshold(4u8.into()).max_ack_delay(Some(Duration::from_millis(70)));
        (transport.max_concurrent_bidi_streams(0u8.into()).max_concurrent_uni_streams(1u8.into()))
            .initial_rtt(Duration::from_millis(100))
            .keep_alive_interval(Some(Duration::from_secs(3)))
            .ack_frequency_config(Some(acks));
        tls.alpn_protocols = vec![ALPN.into()];
    } else {
        tls.alpn_protocols = vec![web_transport_quinn::ALPN.into()];
    }
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(transport.into());
    Ok(config)
}

pub struct Link {
    pub encoding: Encoding,
    session: Session,
    send: SendStream,
    receive: RecvStream,
    frames: Frames,
}

impl Link {
    /// Connects and says hello. JSON goes over WebTransport.
    pub async fn open(socket: &Endpoint, address: &str, encoding: Encoding) -> Result<Self> {
        let to: SocketAddr = address.parse()?;
        let connection = socket.connect_with(config(encoding)?, to, NODE_NAME)?.await?;
        let session = match encoding {
            Encoding::Binary => Session::raw(connection),
            Encoding::Json => {
                Session::connect(connection, url::Url::parse(&format!("https://{to}/wt"))?).await?
            }
        };
        let ((send, receive), frames) =
            (session.open_bi().await?, Frames::new(limits::RESPONSE_BYTES));
        let mut link = Self { encoding, session, send, receive, frames };
        link.send(&ClientMessage::Hello { min_version: 1, max_version: *VERSIONS.end() }).await?;
        ensure!(
            matches!(link.next().await?, ServerMessage::Hello { .. }),
            "the server did not greet"
        );
        Ok(link)
    }

    pub async fn send(&mut self, message: &ClientMessage) -> Result<()> {
        let mut frame = Vec::new();
        write_frame(&self.encoding.encode(message)?, &mut frame);
        Ok(self.send.write_chunk(frame.into()).await?)
    }

    /// The next message of the command stream. Safe to cancel.
    pub async fn next(&mut self) -> Result<ServerMessage> {
        loop {
            if let Some(message) = self.frames.poll()? {
                return Ok(self.encoding.decode(&message)?);
            }
            let chunk = self.receive.read_chunk(usize::MAX, true).await?;
            self.frames.handle_bytes(&chunk.context("the server closed the connection")?.bytes);
        }
    }

    /// The UDP payload that has come so far.
    pub fn received_bytes(&self) -> u64 {
        quinn::Connection::stats(&self.session).udp_rx.bytes
    }
}
