//! Connects a Python policy to a server.

use std::{
    collections::HashMap, convert::Infallible, io::IsTerminal, path::PathBuf, pin::pin,
    time::Duration,
};

use bastide_bots::{BotError, Contestant, Entry, Terms, attend, compete};
use bastide_carcassonne::Carcassonne;
use bastide_client::{Client, ClientError, Notice, Trust};
use bastide_motocross::Motocross;
use bastide_protocol::{
    BotModel, Content, Game, InvitationState, Letter, MatchId, MatchInfo, MatchSpec, Player,
    PlayerId, Reason, Reply, Request, Seat, Status, tournament::TournamentInfo,
};
use bastide_urban::Urban;
use pyo3::{
    exceptions::{PyConnectionError, PyPermissionError, PyRuntimeError},
    prelude::*,
};
use tokio::{runtime::Runtime, time::timeout};

use crate::{
    carcassonne::{self, Layout},
    convert::{failure, from_json, invalid, to_python},
    real_time::{Arrays, OnlinePolicy},
};

/// How often Python may handle Ctrl-C.
const POLL: Duration = Duration::from_millis(100);
/// The longest wait for the server to hear a goodbye, and for a policy to return.
const PARTING: Duration = Duration::from_secs(2);

fn raise(error: ClientError) -> PyErr {
    match error.reason() {
        Some(Reason::BadCredentials) => PyPermissionError::new_err(error.to_string()),
        Some(_) => invalid(error),
        None => PyConnectionError::new_err(error.to_string()),
    }
}

/// Where the command line keeps tokens and known servers, unless it is told otherwise.
#[pyfunction]
pub fn data_folder() -> Option<PathBuf> {
    Some(directories::BaseDirs::new()?.data_dir().join("bastide"))
}

/// Runs `work` without the GIL, until it ends, Ctrl-C is pressed, or `is_stopped` says so.
fn wait<T: Send>(
    py: Python<'_>,
    runtime: &Runtime,
    is_stopped: impl Fn() -> PyResult<bool>,
    work: impl Future<Output = T> + Send,
) -> PyResult<Option<T>> {
    let mut work = pin!(work);
    while !is_stopped()? {
        if let Ok(done) = py.detach(|| runtime.block_on(async { timeout(POLL, &mut work).await })) {
            return Ok(Some(done));
        }
        py.check_signals()?;
    }
    Ok(None)
}

fn finish<T: Send>(
    py: Python<'_>,
    runtime: &Runtime,
    work: impl Future<Output = Result<T, ClientError>> + Send,
) -> PyResult<T> {
    wait(py, runtime, || Ok(false), work)?.expect("nothing stops it").map_err(raise)
}

/// Fails once an opponent has declined a match that still waits.
async fn refusal(client: &Client, id: MatchId) -> Result<Infallible, ClientError> {
    let (mut letters, mut decliner) = (HashMap::new(), None::<Player>);
    loop {
        // A bot gives its reason in a letter, which may come after its answer.
        while let Ok(notice) = timeout(POLL * 5, client.notice()).await {
            if let Notice::Letter(Letter { id, from, content: Content::Text(text), .. }) = notice? {
                letters.insert(from.id, (id, text));
            }
        }
        if let Some(Player { id, name, .. }) = decliner {
            let mut why = format!("{name} has declined the match");
            if let Some((letter, text)) = letters.remove(&id) {
                why = format!("{why}, and writes {text:?}");
                client.request(Request::Dismiss { letter }).await?;
            }
            return Err(Reason::Invalid.because(why).into());
        }
        let Reply::Overview(overview) = client.request(Request::Overview).await? else { continue };
        if !overview.matches.iter().any(|it| it.id == id && it.status == Status::Waiting) {
            return std::future::pending().await;
        }
        let mut asked = overview.invitations.iter().filter(|it| it.invitation.match_id == id);
        decliner = asked.find(|it| it.state == InvitationState::Declined).map(|it| it.to.clone());
    }
}

/// How a Python function takes a seat of `G`.
type Seating<G> = fn(Py<PyAny>) -> Contestant<G>;

const CARCASSONNE: Seating<Carcassonne> =
    |policy| Contestant::bot(carcassonne::OnlinePolicy(policy, Layout::Base));
const EXTENDED: Seating<Carcassonne> =
    |policy| Contestant::bot(carcassonne::OnlinePolicy(policy, Layout::Extended));

fn driver<G: Arrays>(policy: Py<PyAny>) -> Contestant<G> {
    Contestant::driver(OnlinePolicy::<G>::new(policy))
}

/// A contestant with a new policy from `make()`.
fn contestant<G>(seat: Seating<G>, make: &Py<PyAny>) -> Result<Contestant<G>, BotError> {
    Python::attach(|py| make.call0(py).map(seat).map_err(|it| failure(py, &it)))
}

/// A bot's connection to a server.
#[pyclass(module = "bastide._core")]
pub struct Connection {
    /// `None` once it is closed.
    runtime: Option<Runtime>,
    client: Client,
    model: BotModel,
    player: PlayerId,
}

#[pymethods]
impl Connection {
    #[new]
    fn new(
        py: Python<'_>,
        address: &str,
        known_servers: PathBuf,
        fingerprint: Option<&str>,
        name: String,
        version: String,
    ) -> PyResult<Self> {
        // It fails if an earlier connection has set it up.
        let _ = tracing_subscriber::fmt()
            .with_writer(std::io::stderr)
            .with_target(false)
            .with_ansi(std::io::stderr().is_terminal())
            .try_init();
        let trust = match fingerprint {
            Some(text) => Trust::Fingerprint(text.parse().map_err(invalid)?),
            None => Trust::FirstUse(known_servers),
        };
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let client = finish(py, &runtime, Client::connect(address, trust))?;
        Ok(Self {
            runtime: Some(runtime),
            client,
            model: BotModel { name, version },
            player: PlayerId(0),
        })
    }

    /// Gives the account's name.
    fn sign_in(&mut self, py: Python<'_>, token: &str) -> PyResult<String> {
        let account =
            finish(py, self.runtime()?, self.client.sign_in(token, Some(self.model.clone())))?;
        self.player = account.player.id;
        Ok(account.player.name)
    }

    /// Gives the new account's token.
    fn sign_up(&mut self, py: Python<'_>, name: &str) -> PyResult<String> {
        let account =
            finish(py, self.runtime()?, self.client.sign_up(name, Some(self.model.clone())))?;
        self.player = account.player.id;
        Ok(account.token)
    }

    /// Stays online until `is_stopped()`. `make()` gives the policy for a seat.
    fn attend(
        &self,
        game: &str,
        make: Py<PyAny>,
        queue: bool,
        max_seats: usize,
        is_stopped: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        let mut terms = Terms::default();
        terms.later_rules = game != "carcassonne";
        (terms.queue, terms.seats) = (queue, max_seats);
        match game {
            "carcassonne_extended" => self.attend_as(EXTENDED, &make, terms, is_stopped),
            "carcassonne" => self.attend_as(CARCASSONNE, &make, terms, is_stopped),
            "motocross" => self.attend_as(driver::<Motocross>, &make, terms, is_stopped),
            _ => self.attend_as(driver::<Urban>, &make, terms, is_stopped),
        }
    }

    /// Plays in a tournament, and gives it once it is over, or `None` if `is_stopped()` comes first.
    fn compete<'py>(
        &self,
        game: &str,
        make: Py<PyAny>,
        tournament: &str,
        code: Option<String>,
        is_stopped: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut entry = Entry::new(tournament, code);
        entry.later_rules = game != "carcassonne";
        let info = match game {
            "carcassonne_extended" => self.compete_as(EXTENDED, &make, &entry, is_stopped),
            "carcassonne" => self.compete_as(CARCASSONNE, &make, &entry, is_stopped),
            "motocross" => self.compete_as(driver::<Motocross>, &make, &entry, is_stopped),
            _ => self.compete_as(driver::<Urban>, &make, &entry, is_stopped),
        };
        to_python(is_stopped.py(), &info?)
    }

    /// Plays one match, and gives it as it ended. `opponents` has `None` at the policy's seat.
    fn play<'py>(
        &self,
        py: Python<'py>,
        policy: Py<PyAny>,
        spec: &str,
        file: Option<&[u8]>,
        opponents: Vec<Option<String>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut spec: MatchSpec = from_json(spec)?;
        if let Some(file) = file {
            let bytes = if spec.game == Urban::NAME { Urban::import(file)? } else { file.into() };
            spec.scenery =
                Some(finish(py, self.runtime()?, self.client.upload(&spec.game, &bytes))?);
        }
        let info = match &*spec.game {
            "carcassonne" => self.play_as(py, CARCASSONNE(policy), spec, &opponents),
            "motocross" => self.play_as(py, driver::<Motocross>(policy), spec, &opponents),
            _ => self.play_as(py, driver::<Urban>(policy), spec, &opponents),
        };
        to_python(py, &info?)
    }

    fn close(&mut self, py: Python<'_>) {
        let Some(runtime) = self.runtime.take() else { return };
        py.detach(|| {
            let _ = runtime.block_on(async { timeout(PARTING, self.client.close()).await });
            runtime.shutdown_timeout(PARTING);
        });
    }
}

impl Connection {
    fn runtime(&self) -> PyResult<&Runtime> {
        self.runtime.as_ref().ok_or_else(|| PyRuntimeError::new_err("the connection is closed"))
    }

    fn attend_as<G: Game>(
        &self,
        seat: Seating<G>,
        make: &Py<PyAny>,
        terms: Terms,
        is_stopped: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        self.client.set_patience(Duration::MAX);
        let online = attend(&self.client, self.player, terms, || contestant(seat, make));
        let end =
            wait(is_stopped.py(), self.runtime()?, || is_stopped.call0()?.is_truthy(), online)?;
        end.map_or(Ok(()), |error| Err(raise(error)))
    }

    fn compete_as<G: Game>(
        &self,
        seat: Seating<G>,
        make: &Py<PyAny>,
        entry: &Entry,
        is_stopped: &Bound<'_, PyAny>,
    ) -> PyResult<Option<TournamentInfo>> {
        self.client.set_patience(Duration::MAX);
        let playing = compete(&self.client, entry, |_| contestant(seat, make));
        let end =
            wait(is_stopped.py(), self.runtime()?, || is_stopped.call0()?.is_truthy(), playing)?;
        end.transpose().map_err(raise)
    }

    fn play_as<G: Game>(
        &self,
        py: Python<'_>,
        bot: Contestant<G>,
        spec: MatchSpec,
        opponents: &[Option<String>],
    ) -> PyResult<MatchInfo> {
        let (client, runtime) = (&self.client, self.runtime()?);
        let Reply::Bots(mut online) = finish(py, runtime, client.request(Request::ListBots))?
        else {
            return Err(PyConnectionError::new_err("the server did not list its bots"));
        };
        online.retain(|it| it.game == G::NAME);
        let find = |name: &String| {
            online.iter().find(|it| it.player.name == *name).map(|it| it.player.id).ok_or_else(
                || {
                    let names = Vec::from_iter(online.iter().map(|it| &it.player.name));
                    invalid(format_args!(
                        "no bot {name:?} is online for {}; there are {names:?}",
                        G::NAME
                    ))
                },
            )
        };
        let players = opponents.iter().map(|name| name.as_ref().map(find).transpose());
        let players = players.collect::<PyResult<Vec<_>>>()?;
        let own = Seat(players.iter().position(Option::is_none).unwrap_or_default() as u32);
        let (match_id, code) = finish(py, runtime, client.create(spec))?;
        let played = finish(py, runtime, async {
            let own = client.join(match_id, Some(own), code).await?;
            for (seat, player) in (0..).map(Seat).zip(&players) {
                let Some(player) = *player else { continue };
                client.request(Request::Invite { match_id, player, seat: Some(seat) }).await?;
            }
            tokio::select! {
                played = bot.play(client, match_id, own) => played,
                refusal = refusal(client, match_id) => refusal.map(|never| match never {}),
            }
        });
        if played.is_err() {
            let give_up = async {
                if client.request_once(Request::Abort { match_id }).await.is_err() {
                    let _ = client.request_once(Request::Leave { match_id, seat: own }).await;
                }
            };
            let _ = py.detach(|| runtime.block_on(async { timeout(PARTING, give_up).await }));
        }
        played
    }
}
