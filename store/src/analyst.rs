//! A Postgres role that reads what analysts may, and nothing else.

use sqlx::AssertSqlSafe;

use crate::secret::Secret;
use crate::{Store, StoreError};

/// Not here: credentials, seeds, private words, and all that holds the state of a running match.
const READABLE: &str = "players, matches, seats, ratings, best_times, actions, player_days, \
    player_labels, player_types, type_models, player_summary, match_results, action_sequences, \
    action_transitions, current_types, type_history, head_to_head, rating_history, \
    daily_activity, retention, match_logs, service_usage, tournaments, tournament_entrants, \
    tournament_games, tournament_standings, tournament_results, tournament_matches, \
    visits, queue_waits, challenges, seat_history, newcomers, funnel, cohorts, \
    balance, balance_by_seat, balance_by_role, balance_by_map, carcassonne_moves, carcassonne_points, \
    motocross_laps, motocross_splits, motocross_crashes, motocross_crash_places, type_probabilities, \
    match_types, type_fit, type_states, type_transitions, type_emissions";
const HIDDEN: &str = "passwords tokens match_secrets commands snapshots reels action_batches chat letters \
     relations service_key node_mail uploads saved_sceneries identities account_links sanctions \
     invitees reports admin_actions service_state log_entries tournament_secrets";

impl Store {
    /// Lets the role `name` read. If it is new, gives its password.
    pub async fn admit_analyst(&self, name: &str) -> Result<Option<String>, StoreError> {
        let refusal = |why: String| Err(StoreError::Database(why));
        let is_plain =
            |letter: u8| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == b'_';
        if self.writer.is_sqlite() {
            return refusal(
                "only Postgres has roles; whoever can read an SQLite file can read all of it"
                    .into(),
            );
        } else if !(1..=63).contains(&name.len()) || !name.bytes().all(is_plain) {
            return refusal(
                "a role's name has 1 to 63 small letters, digits and underscores".into(),
            );
        }
        let mut db = self.begin().await?;
        let known: Option<(bool,)> =
            db.first("SELECT TRUE FROM pg_roles WHERE rolname = $1", &[&name]).await?;
        let (schema,): (String,) = db.one("SELECT quote_ident(current_schema())", &[]).await?;
        let password = known.is_none().then(|| Secret::token().0);
        let creation = password.iter().flat_map(|password| {
            [
                format!("CREATE ROLE \"{name}\" LOGIN PASSWORD '{password}'"),
                format!("ALTER ROLE \"{name}\" SET default_transaction_read_only = on"),
            ]
        });
        let grants = [
            format!("GRANT USAGE ON SCHEMA {schema} TO \"{name}\""),
            format!("GRANT SELECT ON {READABLE} TO \"{name}\""),
        ];
        for sql in creation.chain(grants).collect::<Vec<_>>() {
            db.run(AssertSqlSafe(sql), &[]).await?;
        }
        let sql = "SELECT t FROM unnest(string_to_array($2, ' ')) t
                   WHERE has_any_column_privilege($1::name, t, 'SELECT')";
        if let Some((table,)) = db.first::<(String,)>(sql, &[&name, &HIDDEN]).await? {
            return refusal(format!(
                "the role {name} can read the table {table}, which no analyst may; name a new role"
            ));
        }
        // Postgres lets every role make temporary tables, and before version 15 lasting ones too.
        let (database,): (String,) = db.one("SELECT quote_ident(current_database())", &[]).await?;
        let rights = [format!("CREATE ON SCHEMA {schema}"), format!("TEMP ON DATABASE {database}")];
        for right in &rights {
            db.run(AssertSqlSafe(format!("GRANT {right} TO CURRENT_USER")), &[]).await?;
            db.run(AssertSqlSafe(format!("REVOKE {right} FROM PUBLIC")), &[]).await?;
        }
        let sql = "SELECT quote_ident(nspname) FROM pg_namespace WHERE nspname !~ '^pg_temp'
                   AND has_schema_privilege($1::name, oid, 'CREATE')";
        if let Some((schema,)) = db.first::<(String,)>(sql, &[&name]).await? {
            return refusal(format!(
                "the role {name} could create tables in the schema {schema}. Have its owner run \
                 `GRANT CREATE ON SCHEMA {schema} TO` the server's user and `REVOKE CREATE ON SCHEMA \
                 {schema} FROM PUBLIC`, or name a new role"
            ));
        }
        db.commit().await?;
        Ok(password)
    }
}
