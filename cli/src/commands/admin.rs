//! `admin`: manages accounts in the database. A running server notices within seconds.

use anyhow::{Context, Result};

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
    /// Give a member a new password, print it, and sign them out everywhere
    ResetPassword { name: String },
    /// Erase for good the name, sign-in, chat and letters of a player and their bots. Replays still play
    Erase {
        /// A name, or # and an id
        player: String,
    },
    /// Make a Postgres role that can read the analysts' tables and views, and print its password
    Analyst { role: String },
}

pub async fn run(action: Action, storage: &Storage) -> Result<()> {
    let store = storage.database()?.open_existing().await?;
    let member = async |name: &str| {
        store
            .member(name)
            .await?
            .map(|(id, _)| id)
            .with_context(|| format!("no member is named {name:?}"))
    };
    let add = async |name: &str| {
        let password =
            bastide_server::admin::add_member(&store, name).await?.with_context(|| {
                format!("a member has the name {name:?} already, or one that looks like it")
            })?;
        eprintln!("{name} is now a member, with this password:");
        output::line(password)
    };
    match action {
        Action::Add { name } => add(&name).await?,
        Action::Grant { name } => {
            if store.member(&name).await?.is_none() {
                add(&name).await?;
            }
            store.set_admin(member(&name).await?, true).await?;
            eprintln!("{name} is now an admin.");
        }
        Action::Revoke { name } => {
            store.set_admin(member(&name).await?, false).await?;
            eprintln!("{name} is no longer an admin.");
        }
        Action::ResetPassword { name } => {
            let password =
                bastide_server::admin::reset_password(&store, member(&name).await?).await?;
            eprintln!("{name} is signed out everywhere, and has this password now:");
            output::line(password)?;
        }
        Action::Erase { player: name } => {
            let id = find_player(&store, &name).await?.id;
            let bots = store.erase(id).await?.saturating_sub(1);
            eprintln!("Player #{id} is erased, with the bots that they owned ({bots}).");
        }
        Action::Analyst { role } => match store.admit_analyst(&role).await? {
            Some(password) => {
                eprintln!("{role} is now an analyst, with this password:");
                output::line(password)?;
            }
            None => eprintln!("{role} is now an analyst, and keeps its password."),
        },
    }
    store.close().await;
    Ok(())
}
