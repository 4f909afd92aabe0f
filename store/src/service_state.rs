//! Small named values that the nodes of a service, and its command line, share.

use std::{collections::BTreeMap, time::Duration};

use bastide_protocol::api::{Announcement, HiddenSceneries};

use crate::{
    Store,
    column::{Time, now},
};

const NOTICE: &str = "notice";
const URL: &str = "url";
const MEMBERS_ONLY: &str = "members only";
const LAST_BACKUP: &str = "last backup";

/// All the values at one moment.
#[derive(Default)]
pub struct ServiceState(BTreeMap<String, String>);

impl ServiceState {
    /// The value of this name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// Those whose names begin with `prefix`, each with the rest of its name.
    pub fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.iter().filter_map(move |(name, it)| Some((name.strip_prefix(prefix)?, it.as_str())))
    }

    /// The host's notice to everyone.
    pub fn notice(&self) -> Option<Announcement> {
        serde_json::from_str(self.get(NOTICE)?).ok()
    }

    /// The address for browsers of the server that started last.
    pub fn url(&self) -> Option<&str> {
        self.get(URL)
    }

    /// Whether that server was for members only.
    pub fn was_members_only(&self) -> bool {
        self.get(MEMBERS_ONLY) == Some("true")
    }

    /// When the last scheduled backup passed its check.
    pub fn last_backup_ms(&self) -> Option<u64> {
        self.get(LAST_BACKUP)?.parse().ok()
    }

    /// The built-in sceneries of a game that the lobby leaves out.
    pub fn hidden_sceneries(&self, game: &str) -> HiddenSceneries {
        let names = self.get(&format!("hidden {game}"));
        names.and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default()
    }
}

fn expiry(life: Option<Duration>) -> Option<Time> {
    life.map(|life| now() + life)
}

impl Store {
    /// The values that have not expired.
    pub async fn service_state(&self) -> sqlx::Result<ServiceState> {
        let sql = "SELECT name, value FROM service_state WHERE (expires_at > $1) IS NOT FALSE";
        Ok(ServiceState(self.read().await?.all(sql, &[&now()]).await?.into_iter().collect()))
    }

    /// Sets a value, for good or for its `life`.
    pub async fn set_state(
        &self,
        name: &str,
        value: &str,
        life: Option<Duration>,
    ) -> sqlx::Result<()> {
        let sql = "INSERT INTO service_state (name, value, expires_at) VALUES ($1, $2, $3)
                   ON CONFLICT (name) DO UPDATE SET value = $2, expires_at = $3";
        self.write().await?.run(sql, &[&name, &value, &expiry(life)]).await.map(drop)
    }

    /// Sets a value unless it has another that has not expired, and says whether it did. It is a lock.
    pub async fn claim_state(&self, name: &str, value: &str, life: Duration) -> sqlx::Result<bool> {
        let sql = "INSERT INTO service_state (name, value, expires_at) VALUES ($1, $2, $3)
                   ON CONFLICT (name) DO UPDATE SET value = $2, expires_at = $3
                   WHERE service_state.expires_at <= $4 OR service_state.value = $2";
        Ok(self.write().await?.run(sql, &[&name, &value, &expiry(Some(life)), &now()]).await? > 0)
    }

    /// Deletes a value.
    pub async fn clear_state(&self, name: &str) -> sqlx::Result<()> {
        let sql = "DELETE FROM service_state WHERE name = $1";
        self.write().await?.run(sql, &[&name]).await.map(drop)
    }

    /// Posts the notice to everyone, or takes it down.
    pub async fn set_notice(&self, notice: Option<&Announcement>) -> sqlx::Result<()> {
        let Some(notice) = notice else { return self.clear_state(NOTICE).await };
        let life = notice.until_ms.map(|until| Duration::from_millis(until - notice.at_ms));
        self.set_state(NOTICE, &serde_json::json!(notice).to_string(), life).await
    }

    /// Keeps the address of a server that has started, for the links that the command line prints, and
    /// whether it is for members only.
    pub async fn note_start(&self, url: &str, is_members_only: bool) -> sqlx::Result<()> {
        self.set_state(MEMBERS_ONLY, &is_members_only.to_string(), None).await?;
        self.set_state(URL, url, None).await
    }

    /// Notes that a scheduled backup has just passed its check.
    pub async fn note_backup(&self) -> sqlx::Result<()> {
        self.set_state(LAST_BACKUP, &crate::now_ms().to_string(), None).await
    }

    /// Chooses the built-in sceneries of a game that the lobby leaves out.
    pub async fn hide_sceneries(&self, game: &str, hidden: &HiddenSceneries) -> sqlx::Result<()> {
        self.set_state(&format!("hidden {game}"), &serde_json::json!(hidden).to_string(), None)
            .await
    }
}
