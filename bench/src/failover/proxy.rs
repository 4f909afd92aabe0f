//! A TCP proxy between a node and Postgres, which can go silent as a network does.

use anyhow::{Context, Result};
use tokio::{
    io::copy_bidirectional,
    net::{TcpListener, TcpStream},
    sync::watch,
    task::JoinSet,
};

pub struct Proxy {
    /// The database's URL by way of the proxy.
    pub url: String,
    is_cut: watch::Sender<bool>,
    _carrying: JoinSet<()>,
}

async fn carry(
    mut node: TcpStream,
    target: String,
    mut is_cut: watch::Receiver<bool>,
) -> Result<()> {
    is_cut.wait_for(|&it| !it).await?;
    let mut postgres = TcpStream::connect(target).await?;
    node.set_nodelay(true).and(postgres.set_nodelay(true))?;
    tokio::select! {
        copied = copy_bidirectional(&mut node, &mut postgres) => return Ok(copied.map(drop)?),
        _ = is_cut.wait_for(|&it| it) => {}
    }
    // Both ends keep their sockets, and hear nothing until it is over.
    Ok(is_cut.wait_for(|&it| !it).await.map(drop)?)
}

impl Proxy {
    pub async fn to(url: &str) -> Result<Self> {
        let (listener, mut url) = (TcpListener::bind("127.0.0.1:0").await?, url::Url::parse(url)?);
        let host = url.host_str().context("the database must be reached over TCP")?;
        let target = format!("{host}:{}", url.port().unwrap_or(5432));
        url.set_host(Some("127.0.0.1"))?;
        let _ = url.set_port(Some(listener.local_addr()?.port()));
        let ((is_cut, heeded), mut carrying) = (watch::channel(false), JoinSet::new());
        carrying.spawn(async move {
            while let Ok((node, _)) = listener.accept().await {
                tokio::spawn(carry(node, target.clone(), heeded.clone()));
            }
        });
        Ok(Self { url: url.into(), is_cut, _carrying: carrying })
    }

    pub fn set_cut(&self, is_cut: bool) {
        self.is_cut.send_replace(is_cut);
    }
}
