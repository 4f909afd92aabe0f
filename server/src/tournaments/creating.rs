//! Makes tournaments, and each game's ladder.

use bastide_protocol::{
    MatchId, Reason, Rejection,
    tournament::{
        OpenTo, TournamentInfo, TournamentRules, TournamentSpec, TournamentStatus,
        TournamentSystem, ladder_id,
    },
};
use bastide_store::{NewTournament, Payer, now_ms, rejection, secret};

use super::{Asker, Tournaments, rules};
use crate::{
    matches::presence::Account,
    ops::{config::ConfigError, text},
};

const YEAR_MS: u64 = 366 * 24 * 3600 * 1000;
/// A time that has only just passed is one that a slow clock or a slow typist has given.
const LATENESS_MS: u64 = 5 * 60 * 1000;
const ORGANISERS_PER_ADDRESS: u32 = 5;
const LEAST_CODE_CHARS: usize = 16;

pub(super) fn check_start(at_ms: Option<u64>) -> Result<(), Rejection> {
    match at_ms {
        Some(at_ms) if at_ms < now_ms() - LATENESS_MS => {
            Err(Reason::Invalid.because("that time has passed"))
        }
        Some(at_ms) if at_ms > now_ms() + YEAR_MS => {
            Err(Reason::Invalid.because("a tournament must start within a year"))
        }
        _ => Ok(()),
    }
}

/// The id and the code of a new tournament.
fn key_of(
    spec: &TournamentSpec,
    key: Option<(String, String)>,
) -> Result<(String, Option<String>), Rejection> {
    let is_private = spec.private == Some(true);
    match (spec.own_bots, key) {
        (None, None) => Ok((secret::id(), is_private.then(secret::id))),
        (Some(_), Some((id, code)))
            if !is_private && text::name(&code).is_ok_and(|it| it.len() >= LEAST_CODE_CHARS) =>
        {
            let id: MatchId = id.parse().map_err(|why| Reason::Invalid.because(why))?;
            Ok((id.to_string(), Some(code)))
        }
        _ => Err(Reason::Invalid.because(format_args!(
            "`own_bots` and `key` go together, with a code of at least {LEAST_CODE_CHARS} characters, and not \
             with `private`"
        ))),
    }
}

impl Tournaments {
    pub async fn create(
        &self,
        who: &Account,
        spec: TournamentSpec,
        key: Option<(String, String)>,
    ) -> Result<TournamentInfo, Rejection> {
        let (login, is_own) = (self.accounts.current(who).await?, spec.own_bots.is_some());
        // One of a command's own bots is no more than the matches that those could make themselves.
        if !(login.is_insider || (is_own && login.player.kind.is_bot())) {
            let why = "only a member can make a tournament; register, or give the token of a member's bot";
            return Err(Reason::Forbidden.because(why));
        } else if spec.system == TournamentSystem::Ladder {
            return Err(Reason::Invalid.because("each game has one ladder, which bots just enter"));
        }
        let (title, (id, code)) = (text::title(&spec.title)?, key_of(&spec, key)?);
        let rules = rules::resolve((&self.lobby, &self.matches.games), &spec)?;
        check_start(spec.starts_at_ms)?;
        self.accounts.writer(who).await?;
        let organiser = Account::offline(self.organiser(&login).await?, None, who.address);
        if !is_own {
            self.check_room(organiser.payer(), false).await?;
        }
        let first_seed = rules.own_bots.map_or(1, |it| it.seed);
        self.lobby.draft(rules::match_spec(&rules, rules.seats, first_seed), &organiser).await?;
        let is_run_here = is_own && self.ops.is_transient;
        let new = NewTournament {
            id: &id,
            title: &title,
            rules: &rules,
            payer: organiser.payer(),
            code: code.as_deref(),
            is_listed: login.is_insider && spec.private != Some(true),
            status: if is_own { TournamentStatus::Paused } else { TournamentStatus::Coming },
            starts_at_ms: spec.starts_at_ms,
            node: is_run_here.then(|| self.cluster.own()),
        };
        if !self.store.hold_tournament(&new).await.map_err(rejection)? {
            return Err(Reason::Taken.because("another tournament has that id"));
        }
        self.held_for_commands.lock().extend(is_run_here.then(|| id.clone()));
        self.ordered.notify_one();
        Ok(self.find(&id, &Asker { login: Some(login), code }).await?.info)
    }

    /// Refuses one more tournament in play, where there are too many.
    pub(super) async fn check_room(&self, payer: Payer, own_bots: bool) -> Result<(), Rejection> {
        let [all, address, own] =
            self.store.count_tournaments(payer, own_bots).await.map_err(rejection)?;
        let limits = &self.ops.config.limits;
        let (most, most_own) = (limits.tournaments.get(), limits.tournaments_per_player.get());
        let (whose, count, key) = match () {
            () if own >= most_own => ("you have", own, "tournaments_per_player"),
            () if address >= most_own.saturating_mul(ORGANISERS_PER_ADDRESS) => {
                ("your address has", address, "tournaments_per_player")
            }
            () if all >= most => ("the server has", all, "tournaments"),
            () => return Ok(()),
        };
        Err(Reason::Limit
            .because(format_args!("{whose} {count} tournaments that are not over (limits.{key})")))
    }

    /// What the host's settings make of a game's ladder.
    pub(super) fn ladder_rules(&self, game: &str) -> Result<TournamentRules, Rejection> {
        let settings = &self.ops.config.ladder;
        let spec = TournamentSpec {
            game: game.into(),
            system: TournamentSystem::Ladder,
            options: settings.options.get(game).cloned(),
            turn_ms: Some(settings.turn_ms),
            open_to: Some(OpenTo::Bots),
            rest_s: Some(settings.rest_s),
            ..TournamentSpec::default()
        };
        rules::resolve((&self.lobby, &self.matches.games), &spec)
    }

    pub(super) fn check_ladder_settings(&self) -> Result<(), ConfigError> {
        for game in self.ops.config.ladder.options.keys() {
            let refused = |why| ConfigError::new(format!("ladder.options.{game}: {why}"));
            self.ladder_rules(game).map_err(refused)?;
        }
        Ok(())
    }

    /// If `id` is that of a ladder, makes sure that there is one.
    pub(super) async fn open_ladder(&self, id: &str) -> Result<(), Rejection> {
        let Some(game) = self.matches.games.names().find(|game| ladder_id(game) == id) else {
            return Ok(());
        };
        if self.ops.config.ladder.matches == 0 {
            return Err(Reason::Forbidden.because("this server has no ladders (ladder.matches)"));
        } else if self.store.tournament(id).await.map_err(rejection)?.is_some() {
            return Ok(());
        }
        let new = NewTournament {
            id,
            title: &format!("The {game} ladder"),
            rules: &self.ladder_rules(game)?,
            payer: Payer::default(),
            code: None,
            is_listed: false,
            status: TournamentStatus::Coming,
            starts_at_ms: Some(now_ms()),
            node: None,
        };
        self.store.hold_tournament(&new).await.map(drop).map_err(rejection)
    }
}
