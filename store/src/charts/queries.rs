//! The charts of each page. People copy these queries, so they are laid out for reading, and are the same on
//! both databases.

use bastide_protocol::api::{
    Drawing::{self, Bars, Lines, Table},
    Topic,
    Unit::{self, Count, Label, Seconds, Share},
};

pub(super) struct Query {
    pub name: &'static str,
    pub question: &'static str,
    pub note: &'static str,
    pub drawing: Drawing,
    pub columns: &'static [(&'static str, Unit)],
    pub drawn: &'static [&'static str],
    pub sql: &'static str,
}

pub(super) fn of(topic: Topic) -> &'static [Query] {
    match topic {
        Topic::Funnel => &[FUNNEL, NEWCOMERS],
        Topic::Cohorts => &[RETURNS, COHORTS],
        Topic::Visits => &[VISITS, LENGTHS, LAG],
        Topic::Queue => &[WAITS, OUTCOMES, CHALLENGES],
        Topic::Balance => &[SEATS, ROLES, MAPS],
    }
}

const FUNNEL: Query = Query {
    name: "funnel",
    question: "Where do newcomers give up?",
    note: "Those who first came in these days, and how far they have got since. Where guests are welcome, opening the page gives an \
           account. Someone who leaves without one cannot be recognised, and counts once for each time.",
    drawing: Bars,
    columns: &[("step", Label), ("players", Count), ("share_of_all", Share), ("share_of_step_before", Share)],
    drawn: &["players"],
    sql: "WITH f AS (
  SELECT sum(anonymous_visits + signed_up) AS came, sum(signed_up) AS signed_up, sum(asked) AS asked,
    sum(started) AS started, sum(moved) AS moved, sum(finished_one) AS one, sum(finished_two) AS two
  FROM funnel WHERE {who} AND day {days}
), steps (place, step, players) AS (
  SELECT 1, 'came', came FROM f
  UNION ALL SELECT 2, 'got an account', signed_up FROM f
  UNION ALL SELECT 3, 'asked for a match', asked FROM f
  UNION ALL SELECT 4, 'saw it start', started FROM f
  UNION ALL SELECT 5, 'made a move', moved FROM f
  UNION ALL SELECT 6, 'finished a match', one FROM f
  UNION ALL SELECT 7, 'finished a second', two FROM f
)
SELECT step, players, round(1.0 * players / came, 4) AS share_of_all,
  round(1.0 * players / NULLIF(lag(players) OVER (ORDER BY place), 0), 4) AS share_of_step_before
FROM steps, f WHERE came > 0 ORDER BY place",
};

const NEWCOMERS: Query = Query {
    name: "newcomers",
    question: "How many newcomers does each day bring?",
    note: "Each counts on the day on which they got their account, also if they took a step later.",
    drawing: Lines,
    columns: &[
        ("day", Label),
        ("newcomers", Count),
        ("moved", Count),
        ("finished_one", Count),
        ("finished_two", Count),
    ],
    drawn: &["newcomers", "moved", "finished_one", "finished_two"],
    sql: "SELECT day, signed_up AS newcomers, moved, finished_one, finished_two
FROM funnel WHERE {who} AND day {days} ORDER BY day",
};

const RETURNS: Query = Query {
    name: "returns",
    question: "How many newcomers come back?",
    note: "The share who visit on each day after their first, of those for whom that day has begun.",
    drawing: Lines,
    columns: &[("days_later", Label), ("share", Share), ("came_back", Count), ("newcomers", Count)],
    drawn: &["share"],
    sql: "SELECT days_later, round(1.0 * sum(players) / sum(cohort_size), 4) AS share,
  sum(players) AS came_back, sum(cohort_size) AS newcomers
FROM cohorts WHERE {who} AND first_day {days} AND days_later BETWEEN 1 AND 30
GROUP BY days_later ORDER BY days_later",
};

const COHORTS: Query = Query {
    name: "cohorts",
    question: "Do later newcomers come back more?",
    note: "A row for each day's newcomers. A day that has not begun has no share.",
    drawing: Table,
    columns: &[
        ("first_day", Label),
        ("newcomers", Count),
        ("day_1", Share),
        ("day_2", Share),
        ("day_3", Share),
        ("day_7", Share),
        ("day_14", Share),
        ("day_30", Share),
    ],
    drawn: &["day_1", "day_2", "day_3", "day_7", "day_14", "day_30"],
    sql: "SELECT first_day, cohort_size AS newcomers,
  round(1.0 * max(players) FILTER (WHERE days_later = 1) / cohort_size, 4) AS day_1,
  round(1.0 * max(players) FILTER (WHERE days_later = 2) / cohort_size, 4) AS day_2,
  round(1.0 * max(players) FILTER (WHERE days_later = 3) / cohort_size, 4) AS day_3,
  round(1.0 * max(players) FILTER (WHERE days_later = 7) / cohort_size, 4) AS day_7,
  round(1.0 * max(players) FILTER (WHERE days_later = 14) / cohort_size, 4) AS day_14,
  round(1.0 * max(players) FILTER (WHERE days_later = 30) / cohort_size, 4) AS day_30
FROM cohorts WHERE {who} AND first_day {days} AND days_later IN (0, 1, 2, 3, 7, 14, 30)
GROUP BY first_day, cohort_size ORDER BY first_day DESC",
};

const VISITS: Query = Query {
    name: "visits",
    question: "How many visits are there?",
    note: "A visit lasts while a player has a connection, or is back within five minutes.",
    drawing: Lines,
    columns: &[
        ("day", Label),
        ("visits", Count),
        ("first_visits", Count),
        ("mean_length_s", Seconds),
    ],
    drawn: &["visits", "first_visits"],
    sql: "SELECT day, count(*) AS visits, count(*) FILTER (WHERE number = 1) AS first_visits,
  round(CAST(avg(length_s) AS NUMERIC), 1) AS mean_length_s
FROM visits WHERE {who} AND day {days} GROUP BY day ORDER BY day",
};

const LENGTHS: Query = Query {
    name: "visit_lengths",
    question: "How long is a visit?",
    note: "One that is still going on counts with its length so far. A tab that is left open keeps it going.",
    drawing: Bars,
    columns: &[("length", Label), ("visits", Count)],
    drawn: &["visits"],
    sql: "SELECT CASE WHEN length_s < 60 THEN 'under 1 min' WHEN length_s < 300 THEN '1 to 5 min'
    WHEN length_s < 900 THEN '5 to 15 min' WHEN length_s < 1800 THEN '15 to 30 min'
    WHEN length_s < 3600 THEN '30 to 60 min' ELSE 'over an hour' END AS length,
  count(*) AS visits
FROM visits WHERE {who} AND day {days} GROUP BY 1 ORDER BY min(length_s)",
};

const LAG: Query = Query {
    name: "lag",
    question: "Does lag drive people away?",
    note: "The share of visits that another followed within a week, by their round trip. Those of the last week \
           have not had all that time.",
    drawing: Bars,
    columns: &[
        ("round_trip", Label),
        ("came_back", Share),
        ("visits", Count),
        ("mean_length_s", Seconds),
        ("loss", Share),
    ],
    drawn: &["came_back"],
    sql: "SELECT CASE WHEN round_trip_ms < 50 THEN 'under 50 ms' WHEN round_trip_ms < 100 THEN '50 to 100 ms'
    WHEN round_trip_ms < 200 THEN '100 to 200 ms' ELSE 'over 200 ms' END AS round_trip,
  round(1.0 * count(*) FILTER (WHERE away_s < 7 * 86400) / count(*), 4) AS came_back, count(*) AS visits,
  round(CAST(avg(length_s) AS NUMERIC), 1) AS mean_length_s, round(CAST(avg(loss) AS NUMERIC), 4) AS loss
FROM visits WHERE {who} AND day {days} AND round_trip_ms IS NOT NULL
GROUP BY 1 ORDER BY min(round_trip_ms)",
};

const WAITS: Query = Query {
    name: "waits",
    question: "How long is the queue?",
    note: "The mean wait of those who got an opponent, and of those who gave up or went away.",
    drawing: Lines,
    columns: &[
        ("day", Label),
        ("until_matched_s", Seconds),
        ("until_leaving_s", Seconds),
        ("waits", Count),
        ("matched", Count),
    ],
    drawn: &["until_matched_s", "until_leaving_s"],
    sql: "SELECT day, round(CAST(avg(wait_s) FILTER (WHERE outcome = 'matched') AS NUMERIC), 1) AS until_matched_s,
  round(CAST(avg(wait_s) FILTER (WHERE outcome IN ('cancelled', 'disconnected')) AS NUMERIC), 1) AS until_leaving_s,
  count(*) AS waits, count(*) FILTER (WHERE outcome = 'matched') AS matched
FROM queue_waits WHERE {who} AND day {days}{game} GROUP BY day ORDER BY day",
};

const OUTCOMES: Query = Query {
    name: "wait_outcomes",
    question: "How do waits end?",
    note: "With other_match a player left the queue to play someone else, such as the bot that was offered.",
    drawing: Bars,
    columns: &[
        ("outcome", Label),
        ("waits", Count),
        ("mean_wait_s", Seconds),
        ("longest_wait_s", Seconds),
    ],
    drawn: &["waits"],
    sql: "SELECT outcome, count(*) AS waits, round(CAST(avg(wait_s) AS NUMERIC), 1) AS mean_wait_s,
  round(CAST(max(wait_s) AS NUMERIC), 1) AS longest_wait_s
FROM queue_waits WHERE {who} AND day {days}{game} GROUP BY outcome ORDER BY waits DESC, outcome",
};

const CHALLENGES: Query = Query {
    name: "challenges",
    question: "Are challenges taken up?",
    note: "Challenges, offers of a rematch and invitations, by who was asked. The rest are still offered.",
    drawing: Table,
    columns: &[
        ("kind", Label),
        ("sent_to", Label),
        ("sent", Count),
        ("accepted", Share),
        ("declined", Share),
        ("cancelled", Share),
        ("expired", Share),
        ("mean_answer_s", Seconds),
    ],
    drawn: &["accepted", "declined", "cancelled", "expired"],
    sql: "SELECT kind, opponent_who AS sent_to, count(*) AS sent,
  round(1.0 * count(*) FILTER (WHERE fate = 'accepted') / count(*), 4) AS accepted,
  round(1.0 * count(*) FILTER (WHERE fate = 'declined') / count(*), 4) AS declined,
  round(1.0 * count(*) FILTER (WHERE fate = 'cancelled') / count(*), 4) AS cancelled,
  round(1.0 * count(*) FILTER (WHERE fate = 'expired') / count(*), 4) AS expired,
  round(CAST(avg(answer_s) AS NUMERIC), 1) AS mean_answer_s
FROM challenges WHERE {who} AND day {days}{game} GROUP BY kind, opponent_who ORDER BY kind, opponent_who",
};

/// A chart of the share of wins by `keys`, of which `shown` are its labels.
macro_rules! balance {
    ($name:literal, $question:literal, $note:literal, [$($shown:literal),+], $keys:literal, $rest:literal) => {
        Query {
            name: $name,
            question: $question,
            note: $note,
            drawing: Bars,
            columns: &[$(($shown, Label),)+ ("win_share", Share), ("fair_share", Share), ("played", Count), ("draws", Count)],
            drawn: &["win_share"],
            sql: concat!(
                "SELECT ", $($shown, ", ",)+ "round(1.0 * sum(wins) / sum(played), 4) AS win_share,
  round(CAST(max(fair_share) AS NUMERIC), 4) AS fair_share, sum(played) AS played, sum(draws) AS draws
FROM balance WHERE {who} AND day {days}{game}", $rest, "
GROUP BY ", $keys, " ORDER BY ", $keys
            ),
        }
    };
}

const SEATS: Query = balance!(
    "balance_by_seat",
    "Is the first seat favoured?",
    "Seat 0 is the first. The queue draws seats by lot, but a challenger always has seat 0. Matches between a person \
     and a bot are left out. Luck alone moves a share by up to 10 points over 100 matches, and by 3 over 1,000.",
    ["scenario", "seats", "seat"],
    "scenario, seats, seat",
    ""
);

const ROLES: Query = balance!(
    "balance_by_role",
    "Is a role favoured?",
    "Only some games have roles, such as Blue and Red. Allies win together.",
    ["scenario", "seats", "role"],
    "scenario, seats, role",
    " AND role IS NOT NULL"
);

const MAPS: Query = balance!(
    "balance_by_map",
    "Does a map or a track favour someone?",
    "Only some games have maps. Two that have the same name are counted apart, and the view balance_by_map has their hashes.",
    ["map", "scenario", "seats", "seat", "role"],
    "map, scenery, scenario, seats, seat, role",
    " AND scenery IS NOT NULL"
);
