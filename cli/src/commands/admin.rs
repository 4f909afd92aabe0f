//! `admin`: manages accounts in the database. A running server notices within seconds.

use anyhow::{Context, Result};
use bastide_protocol::{
    PlayerId,
    api::{AdminActionKind as Kind, Announce, IssuedLink, NewInvitationLink},
};
use bastide_server::admin;
use bastide_store::{NewAction, Store};

use crate::{
    output,
    storage::{Storage, find_player},
};

#[derive(clap::Subcommand)]
pub enum Action {
    /// Make a member an admin. If there is no such member, make one and print the password
    Grant { name: String },
    /// Make an admin an ordinary member
    Revoke { name: String },
    /// Make a member, also while registration is closed, and print the password
    Add { name: String },
    /// Print a link by which people become members, also while registration is closed
    Invite {
        /// How many people it lets in
        #[arg(long, value_name = "N", default_value_t = 1)]
        uses: u32,
        /// How long it works
        #[arg(long, value_name = "N", default_value_t = 7)]
        days: u32,
        /// For whom it is, as a reminder in the console
        #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
        note: String,
    },
    /// Print a link by which a member sets a new password, once and within a day
    ResetLink { name: String },
    /// Give a member a new password, print it, and sign them out everywhere
    ResetPassword { name: String },
    /// Show a notice on every page, such as a warning of downtime
    Notice {
        #[arg(required_unless_present = "clear")]
        text: Option<String>,
        /// Take it down by itself after this long
        #[arg(long, value_name = "N")]
        minutes: Option<u32>,
        /// Take the notice down
        #[arg(long, conflicts_with_all = ["text", "minutes"])]
        clear: bool,
    },
    /// Erase for good the name, sign-in, chat and letters of a player and their bots. Replays still play
    Erase {
        /// A name, or # and an id
        player: String,
    },
    /// Make a Postgres role that can read the analysts' tables and views, and print its password
    Analyst { role: String },
}

/// Members may be made before the first server has made the database.
async fn open(action: &Action, storage: &Storage) -> Result<Store> {
    let database = storage.database()?;
    let makes_members =
        matches!(action, Action::Grant { .. } | Action::Add { .. } | Action::Invite { .. });
    if !makes_members || database.schema().await?.is_some() {
        return Ok(database.open_existing().await?);
    }
    let (_claim, store) = (database.claim()?, database.open().await?);
    store.migrate().await?;
    eprintln!("Made a new database at {database}.");
    Ok(store)
}

async fn member(store: &Store, name: &str) -> Result<PlayerId> {
    Ok(store.member(name).await?.with_context(|| format!("no member is named {name:?}"))?.0)
}

async fn add(store: &Store, name: &str) -> Result<()> {
    let taken = || format!("a member has the name {name:?} already, or one that looks like it");
    let password = admin::add_member(store, name).await?.with_context(taken)?;
    eprintln!("{name} is now a member, with this password:");
    output::line(password)?;
    Ok(store
        .log_action(None, NewAction::new(Kind::AddMember).to(member(store, name).await?))
        .await?)
}

async fn print_link(store: &Store, storage: &Storage, link: &IssuedLink) -> Result<()> {
    let (config, state) = (storage.resolve()?.0, store.service_state().await?);
    let planned = (!config.domains.is_empty()).then(|| config.url(config.listen_address()));
    let url = planned.as_deref().or(state.url());
    match url {
        None => eprintln!("No server has run yet, so put its address in front of this:"),
        Some(url) if url.starts_with("http:") => eprintln!(
            "For someone on another machine, begin it with https:// and this machine's address. The server's \
             --advertise sets the address here."
        ),
        Some(_) => {}
    }
    output::line(format_args!("{}{}", url.unwrap_or_default(), link.path))
}

pub async fn run(action: Action, storage: &Storage) -> Result<()> {
    let store = &open(&action, storage).await?;
    let log = async |kind, player| store.log_action(None, NewAction::new(kind).to(player)).await;
    match action {
        Action::Add { name } => add(store, &name).await?,
        Action::Grant { name } => {
            if store.member(&name).await?.is_none() {
                add(store, &name).await?;
            }
            let id = member(store, &name).await?;
            store.set_admin(id, true).await?;
            log(Kind::Grant, id).await?;
            eprintln!("{name} is now an admin.");
        }
        Action::Revoke { name } => {
            let id = member(store, &name).await?;
            store.set_admin(id, false).await?;
            log(Kind::Revoke, id).await?;
            eprintln!("{name} is no longer an admin.");
        }
        Action::Invite { uses, days, note } => {
            print_link(
                store,
                storage,
                &admin::invite(store, None, &NewInvitationLink { note, uses, days }).await?,
            )
            .await?;
        }
        Action::ResetLink { name } => {
            print_link(
                store,
                storage,
                &admin::reset_link(store, None, member(store, &name).await?).await?,
            )
            .await?;
        }
        Action::ResetPassword { name } => {
            let id = member(store, &name).await?;
            let password = admin::reset_password(store, id).await?;
            eprintln!("{name} is signed out everywhere, and has this password now:");
            output::line(password)?;
            log(Kind::ResetPassword, id).await?;
        }
        Action::Notice { text, minutes, clear } => {
            admin::announce(store, None, text.map(|text| Announce { text, minutes }).as_ref())
                .await?;
            eprintln!("The notice is {}.", if clear { "taken down" } else { "posted" });
        }
        Action::Erase { player: name } => {
            let id = find_player(store, &name).await?.id;
            let bots = store.erase(id).await?.saturating_sub(1);
            log(Kind::Erase, id).await?;
            eprintln!("Player #{id} is erased, with the bots that they owned ({bots}).");
        }
        Action::Analyst { role } => {
            match store.admit_analyst(&role).await? {
                Some(password) => {
                    eprintln!("{role} is now an analyst, with this password:");
                    output::line(password)?;
                }
                None => eprintln!("{role} is now an analyst, and keeps its password."),
            }
            store.log_action(None, NewAction::new(Kind::AddAnalyst).on(role)).await?;
        }
    }
    store.close().await;
    Ok(())
}
