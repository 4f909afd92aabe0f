//! The checks of the ports and the certificate.

use std::net::SocketAddr;

use bastide_client::{BareConnection, ClientError, Trust};
use bastide_server::{Certificate, Config, sockets, stored_certificate};
use bastide_store::ServiceState;

use super::{Finding, fault, ok, warning};
use crate::play::parse_address;

/// What the server asks of the system for its UDP socket.
const BUFFER_BYTES: u64 = 4 << 20;

/// Connects as a bot would, and gives whether that took a WebSocket.
async fn probe(address: &str) -> Result<bool, ClientError> {
    let unsaved = tempfile::tempdir().map_err(|why| ClientError::Protocol(why.to_string()))?;
    let link =
        BareConnection::open(address, &Trust::FirstUse(unsaved.path().join("known"))).await?;
    let is_websocket = link.is_websocket();
    link.close().await;
    Ok(is_websocket)
}

/// `HOST:PORT` in the address for browsers.
fn public_address(config: &Config) -> String {
    parse_address(&config.url(sockets::local_address(config.listen_address()))).unwrap_or_default()
}

async fn from_outside(config: &Config, address: &str, is_running: bool) -> Finding {
    if let Err(why) = tokio::net::lookup_host(address).await {
        return fault(format!(
            "{address} has no address ({why}). Add a DNS record that points to this machine"
        ));
    } else if !is_running {
        return ok(format!(
            "{address} has an address. Run this again while the server runs, to try it"
        ));
    }
    let over_tcp = format!("wss://{address}");
    match tokio::join!(probe(address), probe(&over_tcp)) {
        (Ok(false), Ok(_)) => ok(format!(
            "{address} answers over UDP and TCP, from here. A firewall may still stop others"
        )),
        (_, Ok(_)) if !config.trusted_proxies.is_empty() => {
            ok(format!("{address} answers over TCP, through the proxy"))
        }
        (_, Ok(_)) => warning(format!(
            "{address} answers over TCP alone. Open its UDP port too, or races will lag more"
        )),
        (_, Err(why)) => warning(format!(
            "{why}. Check the DNS record and the firewall, or try from another machine: some routers let nobody \
             reach their public address from inside"
        )),
    }
}

async fn own_port(listen: SocketAddr) -> (Finding, bool) {
    let Err(refusal) = sockets::bind(listen) else {
        return (
            ok(format!("{listen} is free for UDP and TCP; no server is running there")),
            false,
        );
    };
    match probe(&sockets::local_address(listen).to_string()).await {
        Ok(false) => (ok(format!("a server answers at {listen}")), true),
        Ok(true) => (
            warning(format!(
                "the server at {listen} does not answer over UDP. Check this machine's firewall"
            )),
            true,
        ),
        Err(ClientError::Unreachable { .. }) => {
            (fault(format!("cannot listen on {listen}: {}", sockets::advice(&refusal))), false)
        }
        Err(why) => (fault(format!("something answers at {listen}, but {why}")), false),
    }
}

/// Gives whether a server is running, too.
pub(super) async fn ports(config: &Config) -> (Vec<Finding>, bool) {
    let (listen, public) = (config.listen_address(), public_address(config));
    let (own, is_running) = own_port(listen).await;
    let mut findings = vec![own];
    if public != sockets::local_address(listen).to_string() {
        findings.push(from_outside(config, &public, is_running).await);
    } else if listen.ip().is_loopback() {
        findings.push(ok(
            "only this machine can reach it. To let others in, give --domain or --listen",
        ));
        return (findings, is_running);
    }
    if !config.domains.is_empty() && listen.port() != 443 {
        findings.push(warning(format!(
            "the authority calls on TCP port 443. Forward that to port {}",
            listen.port()
        )));
    }
    let most = std::fs::read_to_string("/proc/sys/net/core/rmem_max")
        .ok()
        .and_then(|it| it.trim().parse::<u64>().ok());
    findings.extend(most.filter(|&it| it < BUFFER_BYTES).map(|bytes| {
        warning(format!(
            "the system gives a UDP socket {} KiB, so a burst from hundreds of players loses packets. Run `sudo \
             sysctl net.core.rmem_max={BUFFER_BYTES} net.core.wmem_max={BUFFER_BYTES}`",
            bytes >> 10
        ))
    }));
    (findings, is_running)
}

pub(super) fn certificate(config: &Config, state: &ServiceState) -> Finding {
    let found = match &config.tls {
        Some(files) => Certificate::from_files(files).map_err(|why| {
            format!("{why}. Under [tls], name a chain and its own key, which this user can read")
        }),
        None if !config.domains.is_empty() => match stored_certificate(config, state) {
            Some(found) => {
                found.map_err(|why| format!("the last order failed {why}. A restart tries again"))
            }
            None => return warning("there is none yet. The server orders one when it starts"),
        },
        None if !config.trusted_proxies.is_empty() => return ok("browsers are shown the proxy's"),
        None if config.listen.ip().is_loopback() => return ok("none is needed on this machine"),
        None => {
            return warning(
                "browsers on other machines warn of the server's own. Give --domain to get a trusted one",
            );
        }
    };
    let certificate = match found {
        Ok(certificate) => certificate,
        Err(why) => return fault(why),
    };
    let advertised = config
        .advertise
        .as_ref()
        .and_then(|it| Some(it.rsplit_once(':')?.0.trim_matches(['[', ']'])));
    if let Some(name) = advertised.filter(|it| !certificate.is_for(it)) {
        return fault(format!(
            "it is not for {name}, which the server advertises. Get one for that name, or change `advertise`"
        ));
    }
    let trouble = certificate.fault().map(fault).or(certificate.reminder().map(warning));
    trouble.unwrap_or_else(|| ok(format!("it is valid until {}", certificate.expiry())))
}
