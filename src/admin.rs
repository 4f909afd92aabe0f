//! `bastide admin`. It works on the database, and a running server notices within seconds.

use anyhow::{Context, Result};
use bastide_server::Archive;

use crate::{output, place::Place};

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
}

pub async fn run(action: Action, place: Place) -> Result<()> {
    let archive = Archive::open(&place.database()?).await?;
    let member = async |name: &str| {
        archive.member(name).await?.with_context(|| format!("no member is named {name:?}"))
    };
    let add = async |name: &str| {
        let password = archive
            .add_member(name)
            .await?
            .with_context(|| format!("{name:?} is a member already"))?;
        eprintln!("{name} is now a member, with this password:");
        anyhow::Ok(output::line(password)?)
    };
    match action {
        Action::Add { name } => add(&name).await?,
        Action::Grant { name } => {
            if archive.member(&name).await?.is_none() {
                add(&name).await?;
            }
            archive.set_admin(member(&name).await?, true).await?;
            eprintln!("{name} is now an admin.");
        }
        Action::Revoke { name } => {
            archive.set_admin(member(&name).await?, false).await?;
            eprintln!("{name} is no longer an admin.");
        }
        Action::ResetPassword { name } => {
            let password = archive.reset_password(member(&name).await?).await?;
            eprintln!("{name} is signed out everywhere, and has this password now:");
            output::line(password)?;
        }
    }
    archive.close().await;
    Ok(())
}
