//! Connects and signs in to a server as a bot, and keeps the bot's token.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use bastide_client::{Client, ClientError, Trust};
use bastide_protocol::{BotModel, Digest, Player, Reason};
use bastide_store::{Store, secret::Secret};

const WSS: &str = "wss://";

#[derive(clap::Args)]
pub struct TrustArgs {
    /// Trust only the key with this fingerprint, which the server prints when it starts
    /// [default: an authority's certificate, or the key seen first]
    #[arg(long, value_name = "SHA256")]
    fingerprint: Option<Digest>,
    /// Trust only a certificate from an authority that this system trusts
    #[arg(long, conflicts_with = "fingerprint")]
    authority: bool,
}

/// A server, and where the tokens for it are kept.
pub struct Remote {
    pub address: String,
    pub trust: Trust,
    /// The names that tell this server's tokens from another's.
    pub realms: Vec<String>,
    pub data: PathBuf,
    /// Whether its bots volunteer to relay.
    pub relay: bool,
    /// Its database, if it is this machine's own. Accounts are then made there, whatever it allows
    /// strangers.
    pub store: Option<Store>,
}

/// Takes `HOST:PORT`, the address that the server printed for browsers, or `wss://HOST[:PORT]`.
pub fn parse_address(text: &str) -> Result<String, String> {
    if text.starts_with("ws://") {
        return Err("bots encrypt: give wss://, which the server takes on the same port".into());
    }
    let url =
        url::Url::parse(text).ok().filter(|url| ["http", "https", "wss"].contains(&url.scheme()));
    let from_url = url.and_then(|url| {
        let scheme = if url.scheme() == "wss" { WSS } else { "" };
        Some(format!("{scheme}{}:{}", url.host_str()?, url.port_or_known_default()?))
    });
    let has_port = text.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    from_url
        .or(has_port.then(|| text.into()))
        .ok_or("expected HOST:PORT, such as 127.0.0.1:7420, or an address such as https://play.example.org".into())
}

/// Where a browser finds the server at `address`, as far as that tells.
pub fn page_origin(address: &str) -> String {
    match (address.strip_suffix(":443"), address.strip_prefix(WSS)) {
        (Some(host), _) => format!("https://{}", host.trim_start_matches(WSS)),
        (None, Some(host)) => format!("https://{host}"),
        (None, None) => format!("http://{address}"),
    }
}

impl Remote {
    pub fn new(address: String, args: &TrustArgs, data: &Path) -> Self {
        let trust = match args.fingerprint {
            Some(fingerprint) => Trust::Fingerprint(fingerprint),
            None if args.authority => Trust::Authority,
            None => Trust::FirstUse(data.join("known_servers")),
        };
        let realms = vec![address.trim_start_matches(WSS).into()];
        Self { address, trust, realms, data: data.into(), relay: false, store: None }
    }

    pub async fn connect(&self) -> Result<Client> {
        Ok(match self.relay {
            true => Client::connect_as_relay(&self.address, self.trust.clone()).await?,
            false => Client::connect(&self.address, self.trust.clone()).await?,
        })
    }

    /// Finishes with its database.
    pub async fn close(self) {
        if let Some(store) = self.store {
            store.close().await;
        }
    }

    /// Signs in with `token`, or else as the bot called `name` that this machine has made there
    /// before, or else as a new one.
    pub async fn sign_in(
        &self,
        name: &str,
        model: &BotModel,
        token: Option<&str>,
    ) -> Result<(Client, Player)> {
        let client = self.connect().await?;
        if let Some(token) = token {
            let player = client.sign_in(token, Some(model.clone())).await?.player;
            return Ok((client, player));
        }
        let folder = self.data.join("tokens");
        let file = |realm| folder.join(format!("{:.16}", Digest::of(format!("{realm} {name}"))));
        let files: Vec<_> = self.realms.iter().map(file).collect();
        for token in files.iter().filter_map(|file| fs::read_to_string(file).ok()) {
            if let Some(store) = &self.store {
                store.vouch_for(Secret(token.clone()).hash()).await?;
            }
            match client.sign_in(&token, Some(model.clone())).await {
                // The server has a new database since.
                Err(error) if error.reason() == Some(Reason::BadCredentials) => {}
                account => return Ok((client, account?.player)),
            }
        }
        let account = loop {
            let opened = match &self.store {
                Some(store) => {
                    client
                        .sign_in(
                            &bastide_server::admin::add_bot(store, name).await?,
                            Some(model.clone()),
                        )
                        .await
                }
                None => client.sign_up(name, Some(model.clone())).await,
            };
            match opened {
                Err(ClientError::Interrupted) => {}
                account => break account?,
            }
        };
        let keep = |file| {
            fs::create_dir_all(&folder)?;
            // A temporary file is readable by its owner alone.
            let mut secret = tempfile::NamedTempFile::new_in(&folder)?;
            secret.write_all(account.token.as_bytes())?;
            anyhow::Ok(secret.persist(file).map(drop)?)
        };
        let kept = files.iter().try_for_each(keep);
        kept.with_context(|| format!("cannot keep the bot's token in {}", folder.display()))?;
        Ok((client, account.player))
    }
}
