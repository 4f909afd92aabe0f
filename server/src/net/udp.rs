//! The socket and the timers under QUIC, which a busy server serves in batches.
//!
//! Waking a thread for one packet costs more than the packet does. So while many peers send, the socket is
//! read only at the ticks of a fixed clock, and the connections' timers fire at those same ticks. A few peers
//! never wait, however much they send: they may be bots that answer each other at once.

use std::{
    io::{self, IoSliceMut},
    net::{IpAddr, SocketAddr, UdpSocket},
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    task::{Context, Poll, ready},
    time::Duration,
};

use parking_lot::Mutex;
use quinn::{
    AsyncTimer, AsyncUdpSocket, UdpPoller,
    udp::{RecvMeta, Transmit, UdpSocketState},
};
use tokio::{
    io::Interest,
    time::{Instant, Sleep, sleep, sleep_until},
};

use crate::ops::patient_peers::PatientPeers;

/// The step of the clock, which is the longest that a packet waits.
const STEP: Duration = Duration::from_millis(4);
/// After a batch of more packets the next comes sooner, so that a small socket buffer does not overflow.
const LARGE_BATCH: usize = 128;
/// Peers are counted over this time.
const WINDOW: Duration = Duration::from_millis(100);
/// Batching begins at the first count of peers, and ends below the second.
const BUSY_PEERS: [u32; 2] = [64, 48];
/// A timer that is due sooner paces a transfer, and keeps its exact time.
const EXACT_TIMER: Duration = Duration::from_millis(10);
/// The most packets of one connection in one system call. Each connection keeps a buffer for so many.
const SEGMENTS: usize = 2;
/// How long sending rests when the system's buffer is full.
const BACK_OFF: Duration = Duration::from_millis(1);

#[derive(Debug)]
struct BatchClock {
    origin: Instant,
    is_in_use: AtomicBool,
}

impl BatchClock {
    /// The first multiple of `step` that is later than `time`.
    fn after(&self, time: Instant, step: Duration) -> Instant {
        let past_ns = (time - self.origin).as_nanos() as u64 % step.as_nanos() as u64;
        time + step - Duration::from_nanos(past_ns)
    }

    fn deadline(&self, exact: std::time::Instant) -> Instant {
        let exact = Instant::from_std(exact);
        let moves = self.is_in_use.load(Relaxed) && exact > Instant::now() + EXACT_TIMER;
        if moves { self.after(exact, STEP) } else { exact }
    }
}

/// Tokio, for one endpoint.
#[derive(Debug)]
pub(super) struct BatchingRuntime {
    clock: Arc<BatchClock>,
    patient: Arc<PatientPeers>,
}

impl BatchingRuntime {
    pub fn new(patient: Arc<PatientPeers>) -> Self {
        Self {
            clock: BatchClock { origin: Instant::now(), is_in_use: false.into() }.into(),
            patient,
        }
    }
}

impl quinn::Runtime for BatchingRuntime {
    fn new_timer(&self, at: std::time::Instant) -> Pin<Box<dyn AsyncTimer>> {
        Box::pin(Timer {
            sleep: Box::pin(sleep_until(self.clock.deadline(at))),
            clock: self.clock.clone(),
        })
    }

    fn spawn(&self, future: Pin<Box<dyn Future<Output = ()> + Send>>) {
        tokio::spawn(future);
    }

    fn wrap_udp_socket(&self, socket: UdpSocket) -> io::Result<Arc<dyn AsyncUdpSocket>> {
        let state = UdpSocketState::new((&socket).into())?;
        let (peers, clock, patient) =
            (PeerCount::new(Instant::now()), self.clock.clone(), self.patient.clone());
        let reader = Reader { wake: Wake::on_packet(&socket)?, peers, batch: 0 }.into();
        Ok(Arc::new(Socket { socket, state, clock, patient, reader, is_full: false.into() }))
    }
}

#[derive(Debug)]
struct Timer {
    sleep: Pin<Box<Sleep>>,
    clock: Arc<BatchClock>,
}

impl AsyncTimer for Timer {
    fn reset(mut self: Pin<&mut Self>, at: std::time::Instant) {
        let deadline = self.clock.deadline(at);
        self.sleep.as_mut().reset(deadline);
    }

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<()> {
        Future::poll(self.sleep.as_mut(), context)
    }
}

/// Estimates how many peers have sent lately, by a bit for the hash of each one's address.
#[derive(Debug)]
struct PeerCount {
    since: Instant,
    bits: [u64; 16],
    is_busy: bool,
}

impl PeerCount {
    fn new(now: Instant) -> Self {
        Self { since: now, bits: [0; 16], is_busy: false }
    }

    fn note(&mut self, peer: SocketAddr) {
        let host = match peer.ip() {
            IpAddr::V4(host) => host.to_bits(),
            IpAddr::V6(host) => host.to_bits() as u32,
        };
        let key = u64::from(host) << 16 | u64::from(peer.port());
        let bit = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54;
        self.bits[bit as usize / 64] |= 1 << (bit % 64);
    }

    fn is_busy(&mut self, now: Instant) -> bool {
        if now >= self.since + WINDOW {
            let peers: u32 = self.bits.iter().map(|bits| bits.count_ones()).sum();
            let is_busy = peers >= BUSY_PEERS[usize::from(self.is_busy)];
            *self = Self { is_busy, ..Self::new(now) };
        }
        self.is_busy
    }
}

/// What ends the wait for more packets.
#[derive(Debug)]
enum Wake {
    /// A second handle of the socket. While Tokio has one, each packet wakes a thread, read or not.
    Packet(tokio::net::UdpSocket),
    Tick(Pin<Box<Sleep>>),
}

impl Wake {
    fn on_packet(socket: &UdpSocket) -> io::Result<Self> {
        tokio::net::UdpSocket::from_std(socket.try_clone()?).map(Self::Packet)
    }
}

#[derive(Debug)]
struct Reader {
    wake: Wake,
    peers: PeerCount,
    /// The packets since the socket was last empty.
    batch: usize,
}

#[derive(Debug)]
struct Socket {
    socket: UdpSocket,
    state: UdpSocketState,
    clock: Arc<BatchClock>,
    patient: Arc<PatientPeers>,
    reader: Mutex<Reader>,
    /// Whether the latest packet did not fit the system's buffer.
    is_full: AtomicBool,
}

impl Socket {
    /// Chooses how to wait, now that the socket is empty.
    fn rest(&self, reader: &mut Reader) {
        let now = Instant::now();
        let step = if std::mem::take(&mut reader.batch) > LARGE_BATCH { STEP / 2 } else { STEP };
        let (is_busy, tick) = (reader.peers.is_busy(now), self.clock.after(now, step));
        self.clock.is_in_use.store(is_busy, Relaxed);
        match &mut reader.wake {
            Wake::Packet(_) if is_busy => reader.wake = Wake::Tick(Box::pin(sleep_until(tick))),
            Wake::Packet(_) => {}
            // A process that is out of file handles goes on by the clock.
            Wake::Tick(sleep) => match (!is_busy).then(|| Wake::on_packet(&self.socket)) {
                Some(Ok(wake)) => reader.wake = wake,
                _ => sleep.as_mut().reset(tick),
            },
        }
    }
}

impl AsyncUdpSocket for Socket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(SendPoller { socket: self, back_off: None })
    }

    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        let sent = self.state.send((&self.socket).into(), transmit);
        sent.inspect_err(|_| self.is_full.store(true, Relaxed))
    }

    fn poll_recv(
        &self,
        context: &mut Context,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let reader = &mut *self.reader.lock();
        loop {
            let mut receive = || self.state.recv((&self.socket).into(), buffers, metas);
            let received = match &mut reader.wake {
                Wake::Packet(watched) => {
                    ready!(watched.poll_recv_ready(context))?;
                    watched.try_io(Interest::READABLE, receive)
                }
                Wake::Tick(sleep) => {
                    ready!(Future::poll(sleep.as_mut(), context));
                    receive()
                }
            };
            // Any other error tells of one packet that was sent earlier, and QUIC notices such a loss itself.
            match received {
                Ok(count) => {
                    let peers = metas[..count].iter().map(|meta| meta.addr);
                    peers.filter(|&it| !self.patient.has(it)).for_each(|it| reader.peers.note(it));
                    reader.batch += count;
                    return Poll::Ready(Ok(count));
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => self.rest(reader),
                Err(_) => {}
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    fn may_fragment(&self) -> bool {
        self.state.may_fragment()
    }

    fn max_transmit_segments(&self) -> usize {
        self.state.max_gso_segments().min(SEGMENTS)
    }

    fn max_receive_segments(&self) -> usize {
        self.state.gro_segments()
    }
}

/// Makes one connection wait while the system's buffer is full.
#[derive(Debug)]
struct SendPoller {
    socket: Arc<Socket>,
    back_off: Option<Pin<Box<Sleep>>>,
}

impl UdpPoller for SendPoller {
    fn poll_writable(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        if self.back_off.is_some() || self.socket.is_full.load(Relaxed) {
            let back_off = self.back_off.get_or_insert_with(|| Box::pin(sleep(BACK_OFF)));
            ready!(Future::poll(back_off.as_mut(), context));
            self.back_off = None;
            self.socket.is_full.store(false, Relaxed);
        }
        Poll::Ready(Ok(()))
    }
}

#[cfg(test)]
mod tests {
    use quinn::Runtime;

    use super::*;

    #[test]
    fn many_peers_make_a_server_busy_and_many_packets_of_a_few_do_not() {
        let began = Instant::now();
        let (mut count, mut now) = (PeerCount::new(began), began);
        let mut window = |peers: u16| {
            let peer = |packet| SocketAddr::from(([192, 0, 2, 1], 40_000 + packet % peers));
            (0..5000).for_each(|packet| count.note(peer(packet)));
            now += WINDOW;
            count.is_busy(now)
        };
        assert_eq!([8, 56, 80, 56, 8].map(&mut window), [false, false, true, true, false]);
    }

    #[tokio::test]
    async fn no_packet_is_lost_as_batching_begins_and_ends_and_patient_peers_cause_none() {
        let bind = || UdpSocket::bind("127.0.0.1:0").unwrap();
        let runtime = BatchingRuntime::new(Arc::default());
        let socket = runtime.wrap_udp_socket(bind()).unwrap();
        let (peers, to) = (Vec::from_iter((0..100).map(|_| bind())), socket.local_addr().unwrap());
        for (senders, patient, batches) in
            [(100, 0, true), (2, 0, false), (100, 0, true), (100, 98, false)]
        {
            let add = |peer: &UdpSocket| runtime.patient.add(peer.local_addr().unwrap());
            let _patient = Vec::from_iter(peers[..patient].iter().map(add));
            while runtime.clock.is_in_use.load(Relaxed) != batches {
                peers[..senders].iter().for_each(|peer| drop(peer.send_to(b"move", to)));
                for _ in 0..senders {
                    let (mut buffer, mut meta) = ([0; 16], [RecvMeta::default()]);
                    let receive = |context: &mut Context| {
                        socket.poll_recv(context, &mut [IoSliceMut::new(&mut buffer)], &mut meta)
                    };
                    assert_eq!(std::future::poll_fn(receive).await.unwrap(), 1);
                    assert_eq!(&buffer[..meta[0].len], b"move");
                }
                let mut context = Context::from_waker(std::task::Waker::noop());
                let (mut buffer, mut meta) = ([0; 16], [RecvMeta::default()]);
                let buffers = &mut [IoSliceMut::new(&mut buffer)];
                assert!(socket.poll_recv(&mut context, buffers, &mut meta).is_pending());
            }
        }
    }
}
