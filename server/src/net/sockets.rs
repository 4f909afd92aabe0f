//! Binding the one port for TCP and UDP.

use std::{io, net::SocketAddr};

use socket2::{Domain, Socket, Type};

/// Enough to ride out a burst of moves while the network thread is busy. The system may give less.
const UDP_BUFFER_BYTES: usize = 4 << 20;

/// A TCP and a UDP socket with the same port number.
pub(crate) fn bind(
    address: SocketAddr,
) -> io::Result<(std::net::TcpListener, std::net::UdpSocket)> {
    let socket = |kind| {
        let socket = Socket::new(Domain::for_address(address), kind, None)?;
        if address.is_ipv6() {
            socket.set_only_v6(false)?;
        }
        socket.set_nonblocking(true).map(|()| socket)
    };
    let both = || {
        let tcp = socket(Type::STREAM)?;
        // Without this, a restart finds the port held by the connections of the last run.
        #[cfg(unix)]
        tcp.set_reuse_address(true)?;
        tcp.set_tcp_nodelay(true)?;
        tcp.bind(&address.into())?;
        tcp.listen(1024)?;
        let udp = socket(Type::DGRAM)?;
        let _ = udp
            .set_recv_buffer_size(UDP_BUFFER_BYTES)
            .and(udp.set_send_buffer_size(UDP_BUFFER_BYTES));
        udp.bind(&tcp.local_addr()?)?;
        Ok((tcp.into(), udp.into()))
    };
    // The free TCP port that the system picks may be taken for UDP.
    let retries = if address.port() == 0 { 16 } else { 0 };
    (0..retries).find_map(|_| both().ok()).map_or_else(both, Ok)
}
