//! What the nodes of a cluster keep in Postgres: their leases, their mail and their key.

use std::{net::IpAddr, sync::Arc, time::Duration};

use bastide_protocol::{Epoch, MatchId, Stream};
use futures_util::Stream as Flow;
use sqlx::{
    ConnectOptions, PgConnection,
    postgres::{PgConnectOptions, PgListener, PgNotification, PgPoolOptions},
};

use crate::{Member, NodeId};
use crate::{
    Store,
    column::{int, parse},
    db::{Pool, Raw},
};

const CHANNEL: &str = "bastide_mail";

/// What a node says of itself when it joins.
pub struct NodeAddresses {
    /// For other nodes.
    pub trunk: String,
    /// For clients, unless it takes none.
    pub address: Option<String>,
}

/// A node's own connection for its lease, so that no queue for the pools can cost it that. It may
/// be cancelled anywhere, and then connects anew.
pub struct Heartbeat {
    options: Arc<PgConnectOptions>,
    connection: Option<PgConnection>,
}

type MemberRow = (i64, String, Option<String>, bool, f64, String);

fn member((id, trunk, address, draining, silence_s, report): MemberRow) -> Member {
    let silence = Duration::try_from_secs_f64(silence_s).unwrap_or_default();
    let report = serde_json::from_str(&report).unwrap_or_default();
    Member { id: NodeId(id.cast_unsigned()), trunk, address, draining, silence, report }
}

const MEMBERS: &str = "SELECT id, trunk, address, draining,
    extract(epoch FROM clock_timestamp() - renewed_at)::float8, report FROM nodes ORDER BY id";

impl Heartbeat {
    async fn with<T>(
        &mut self,
        work: impl AsyncFnOnce(&mut PgConnection) -> sqlx::Result<T>,
    ) -> sqlx::Result<T> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            // A renewal that a crash of Postgres forgets is made again before it is missed.
            None => {
                (*self.options).clone().options([("synchronous_commit", "off")]).connect().await?
            }
        };
        let outcome = work(&mut connection).await?;
        self.connection = Some(connection);
        Ok(outcome)
    }

    /// The address from which Postgres sees this machine.
    pub async fn own_ip(&mut self) -> sqlx::Result<Option<IpAddr>> {
        let query = sqlx::query_scalar("SELECT host(inet_client_addr())");
        let text: Option<String> = self.with(async |it| query.fetch_one(it).await).await?;
        Ok(text.and_then(|text| text.parse().ok()))
    }

    /// Adds a row for this node. Its id is above all earlier ones.
    pub async fn join(&mut self, own: &NodeAddresses, draining: bool) -> sqlx::Result<NodeId> {
        let query = sqlx::query_scalar(
            "INSERT INTO nodes (trunk, address, draining, session, renewed_at, report)
             VALUES ($1, $2, $3, current_setting('application_name'), clock_timestamp(), '{}')
             RETURNING id",
        );
        let query = query.bind(&own.trunk).bind(&own.address).bind(draining);
        let id: i64 = self.with(async |it| query.fetch_one(it).await).await?;
        Ok(NodeId(id.cast_unsigned()))
    }

    /// Whether the node still had its row.
    pub async fn renew(
        &mut self,
        node: NodeId,
        draining: bool,
        report: &str,
    ) -> sqlx::Result<bool> {
        let query = sqlx::query(
            "UPDATE nodes SET renewed_at = clock_timestamp(), draining = draining OR $2, report = $3
             WHERE id = $1",
        );
        let query = query.bind(int(node.0)).bind(draining).bind(report);
        Ok(self.with(async |it| query.execute(it).await).await?.rows_affected() > 0)
    }

    /// All nodes, the eldest first.
    pub async fn members(&mut self) -> sqlx::Result<Vec<Member>> {
        let rows = self.with(async |it| sqlx::query_as(MEMBERS).fetch_all(it).await).await?;
        Ok(rows.into_iter().map(member).collect())
    }

    /// Whether a node's process still has a connection to Postgres.
    pub async fn is_connected(&mut self, node: NodeId) -> sqlx::Result<bool> {
        let query = sqlx::query_scalar(
            "SELECT EXISTS (SELECT 1 FROM nodes JOIN pg_stat_activity ON application_name = session
                 WHERE id = $1 AND session <> current_setting('application_name'))",
        );
        self.with(async |it| query.bind(int(node.0)).fetch_one(it).await).await
    }

    /// Deletes a node's row if it has been silent for so long. Another process's connections are
    /// ended too, for one that is frozen in a transaction would keep its locks.
    pub async fn expel(&mut self, node: NodeId, silence: Duration) -> sqlx::Result<()> {
        self.with(async |connection| {
            let query = sqlx::query_scalar(
                "DELETE FROM nodes WHERE id = $1
                 AND renewed_at <= clock_timestamp() - $2 * interval '1 second' RETURNING session",
            );
            let query = query.bind(int(node.0)).bind(silence.as_secs_f64());
            let session: Option<String> = query.fetch_optional(&mut *connection).await?;
            let query = sqlx::query(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                 WHERE application_name = $1 AND usename = current_user
                 AND $1 <> current_setting('application_name')",
            );
            query.bind(session).execute(&mut *connection).await?;
            let sql = "DELETE FROM node_mail WHERE node_id NOT IN (SELECT id FROM nodes)";
            sqlx::query(sql).execute(connection).await.map(drop)
        })
        .await
    }

    /// Takes the node's mail out, oldest first.
    pub async fn collect(&mut self, node: NodeId) -> sqlx::Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "WITH taken AS (DELETE FROM node_mail WHERE node_id = $1 RETURNING id, body)
             SELECT body FROM taken ORDER BY id",
        );
        self.with(async |it| query.bind(int(node.0)).fetch_all(it).await).await
    }

    /// An item whenever any node may have mail. It connects again by itself.
    pub async fn notifications(
        &self,
    ) -> sqlx::Result<impl Flow<Item = sqlx::Result<PgNotification>> + Unpin + use<>> {
        let pool = PgPoolOptions::new().max_connections(1).max_lifetime(None).idle_timeout(None);
        let pool = pool.connect_lazy_with((*self.options).clone());
        let mut listener = PgListener::connect_with(&pool).await?;
        listener.listen(CHANNEL).await?;
        Ok(listener.into_stream())
    }
}

impl Store {
    /// `None` on SQLite, which has one server and no leases.
    pub fn heartbeat(&self) -> Option<Heartbeat> {
        let Pool::Postgres(pool) = &self.writer else { return None };
        Some(Heartbeat { options: pool.connect_options(), connection: None })
    }

    /// The service's key, which is `fresh` if it had none.
    pub async fn service_key(&self, fresh: &str) -> sqlx::Result<String> {
        let mut db = self.write().await?;
        let sql = "INSERT INTO service_key (id, pem) VALUES (1, $1) ON CONFLICT DO NOTHING";
        db.run(sql, &[&fresh]).await?;
        Ok(db.one::<(String,)>("SELECT pem FROM service_key", &[]).await?.0)
    }

    /// The certificate and key that the service shows over HTTPS, which are `fresh` if it had none.
    pub async fn https_key(&self, fresh: &str) -> sqlx::Result<String> {
        let mut db = self.write().await?;
        db.run("UPDATE service_key SET https_pem = $1 WHERE https_pem IS NULL", &[&fresh]).await?;
        Ok(db.one::<(String,)>("SELECT https_pem FROM service_key", &[]).await?.0)
    }

    /// Frees a match's log for another node to take, if it is `own`'s.
    pub async fn release(&self, match_id: MatchId, own: NodeId) -> sqlx::Result<()> {
        let sql = "UPDATE streams SET node_id = NULL WHERE match_id = $1 AND node_id = $2";
        self.write().await?.run(sql, &[&match_id.to_string(), &int(own.0)]).await.map(drop)
    }

    /// Gives a match's log to `successor` under a new epoch, if it is free or `own`'s, and `own` still has
    /// its lease. Otherwise says whose it is.
    pub async fn claim(
        &self,
        match_id: MatchId,
        own: NodeId,
        successor: NodeId,
    ) -> sqlx::Result<Result<Epoch, Option<NodeId>>> {
        let sql = "UPDATE streams s SET epoch = epoch + 1, node_id = $4
                   WHERE match_id = $1 AND stream = $2 AND EXISTS (SELECT 1 FROM nodes WHERE id = $3)
                   AND (node_id = $3 OR NOT EXISTS (SELECT 1 FROM nodes WHERE id = s.node_id))
                   RETURNING epoch";
        let (id, stream, mut db) = (match_id.to_string(), int(Stream::MAIN.0), self.write().await?);
        let epoch: Option<(i64,)> =
            db.first(sql, &[&id, &stream, &int(own.0), &int(successor.0)]).await?;
        if let Some((epoch,)) = epoch {
            return Ok(Ok(Epoch(epoch.cast_unsigned())));
        }
        let sql = "SELECT n.id FROM streams s JOIN nodes n ON n.id = s.node_id
                   WHERE match_id = $1 AND stream = $2";
        let owner: Option<(i64,)> = db.first(sql, &[&id, &stream]).await?;
        Ok(Err(owner.map(|(id,)| NodeId(id.cast_unsigned()))))
    }

    /// The unfinished matches that are nobody's, and those that are `own`'s and not brand new, each
    /// with whether it is the latter.
    pub async fn unattended(&self, own: NodeId) -> sqlx::Result<Vec<(MatchId, bool)>> {
        let sql = "SELECT m.id, n.id IS NOT NULL FROM matches m
                   JOIN streams s ON s.match_id = m.id AND s.stream = $1
                   LEFT JOIN nodes n ON n.id = s.node_id
                   WHERE m.ended_at IS NULL
                   AND (n.id IS NULL OR (n.id = $2 AND m.created_at < now() - interval '10 seconds'))";
        let rows: Vec<(String, bool)> =
            self.read().await?.all(sql, &[&int(Stream::MAIN.0), &int(own.0)]).await?;
        rows.into_iter().map(|(id, is_own)| Ok((parse(id)?, is_own))).collect()
    }

    /// Leaves mail for those of these nodes that are still there.
    pub async fn post_mail(&self, mail: &[(NodeId, String)]) -> sqlx::Result<()> {
        let (nodes, bodies): (Vec<_>, Vec<_>) =
            mail.iter().map(|(node, body)| (int(node.0), body.as_str())).unzip();
        let mut db = self.write().await?;
        let Raw::Postgres(connection) = db.raw() else { return Ok(()) };
        let query = sqlx::query(
            "WITH posted AS (
                 INSERT INTO node_mail (node_id, body)
                 SELECT node, body FROM unnest($1, $2) WITH ORDINALITY AS m (node, body, place)
                 WHERE node IN (SELECT id FROM nodes) ORDER BY place
             ) SELECT pg_notify($3, '')",
        );
        query.bind(nodes).bind(bodies).bind(CHANNEL).execute(connection).await.map(drop)
    }

    /// All nodes, the eldest first.
    pub async fn members(&self) -> sqlx::Result<Vec<Member>> {
        Ok(self.read().await?.all(MEMBERS, &[]).await?.into_iter().map(member).collect())
    }

    /// Whether there is such a node.
    pub async fn set_draining(&self, node: NodeId, draining: bool) -> sqlx::Result<bool> {
        let sql = "UPDATE nodes SET draining = $2 WHERE id = $1";
        Ok(self.write().await?.run(sql, &[&int(node.0), &draining]).await? > 0)
    }
}
