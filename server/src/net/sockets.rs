//! Binding the one port for TCP and UDP.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
};

use socket2::{Domain, Socket, Type};

/// Enough to ride out a burst of moves while the network thread is busy. The system may give less.
const UDP_BUFFER_BYTES: usize = 4 << 20;

/// Where this machine reaches a server that listens on `address`.
pub fn local_address(address: SocketAddr) -> SocketAddr {
    if address.ip().is_unspecified() {
        (Ipv4Addr::LOCALHOST, address.port()).into()
    } else {
        address
    }
}

/// Why a port could not be bound, and what to do about it.
pub fn advice(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::PermissionDenied => format!(
            "{error}. A port below 1024 needs a right: use the systemd unit in `deploy`, or run \
             `sudo setcap cap_net_bind_service=+ep` on this program"
        ),
        io::ErrorKind::AddrInUse => {
            format!("{error}. Stop the program that has the port, or choose another with --listen")
        }
        _ => error.to_string(),
    }
}

/// A TCP and a UDP socket with the same port number.
pub fn bind(address: SocketAddr) -> io::Result<(std::net::TcpListener, std::net::UdpSocket)> {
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
