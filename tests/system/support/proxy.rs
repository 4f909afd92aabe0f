//! Stands between a server and its Postgres, and fails on demand.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::watch,
};

pub struct Proxy {
    /// The database's URL by way of the proxy.
    pub url: String,
    away: watch::Sender<bool>,
    lose: Arc<AtomicBool>,
}

impl Proxy {
    pub async fn to(url: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut url = url::Url::parse(url).unwrap();
        let target = format!("{}:{}", url.host_str().unwrap(), url.port().unwrap_or(5432));
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        url.query_pairs_mut().append_pair("sslmode", "disable");
        let proxy = Self { url: url.into(), away: watch::Sender::new(false), lose: Arc::default() };
        let (away, lose) = (proxy.away.subscribe(), proxy.lose.clone());
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let (mut away, carrying) =
                    (away.clone(), carry(client, target.clone(), lose.clone()));
                tokio::spawn(async move {
                    tokio::select! {
                        biased;
                        _ = away.wait_for(|&away| away) => {}
                        _ = carrying => {}
                    }
                });
            }
        });
        proxy
    }

    pub fn set_away(&self, away: bool) {
        self.away.send_replace(away);
    }

    /// The next commit reaches Postgres and succeeds, and its connection then breaks.
    pub fn lose_next_reply(&self) {
        self.lose.store(true, SeqCst);
    }

    pub fn has_lost_it(&self) -> bool {
        !self.lose.load(SeqCst)
    }
}

async fn carry(
    mut client: TcpStream,
    target: String,
    lose: Arc<AtomicBool>,
) -> std::io::Result<()> {
    let mut postgres = TcpStream::connect(target).await?;
    client.set_nodelay(true).and(postgres.set_nodelay(true))?;
    let (mut up, mut down) = (vec![0; 65536], vec![0; 65536]);
    loop {
        tokio::select! {
            read = client.read(&mut up) => match &up[..read?] {
                [] => return Ok(()),
                bytes => postgres.write_all(bytes).await?,
            },
            read = postgres.read(&mut down) => match &down[..read?] {
                [] => return Ok(()),
                bytes if is_commit(bytes) && lose.swap(false, SeqCst) => return Ok(()),
                bytes => client.write_all(bytes).await?,
            },
        }
    }
}

/// Whether Postgres is reporting a write after which no transaction is open.
fn is_commit(reply: &[u8]) -> bool {
    let has = |tag: &[u8]| reply.windows(tag.len()).any(|window| window == tag);
    (has(b"COMMIT\0") || has(b"INSERT 0 ")) && reply.ends_with(b"Z\0\0\0\x05I")
}
