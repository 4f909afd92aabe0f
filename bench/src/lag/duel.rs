//! One duel: a match's post and tick server, and two clients behind simulated links.

use std::time::Duration;

use anyhow::{Context, Result};
use bastide_netcode::{Conditions, Link, PredictionClient, RealTime, TickServer};
use bastide_protocol::{
    Detail, Encoding, Game, MatchId, Post, Proposal, Replica, Seat, Seed, Setup, Update, Viewer,
};
use bastide_urban::{Command, Event, FIRST_AGENT, Options, SQUAD, Script, TICK, Urban};

use super::fighter::Fighter;

/// A duel in which nobody has fallen by then is drawn.
const LONGEST: Duration = Duration::from_secs(300);
/// After a fall it goes on for this long, for a late answer and for the screens to show the end.
const AFTERMATH: Duration = Duration::from_secs(2);

/// A link, and what the server is led to believe of it.
#[derive(Clone, Copy)]
pub(super) struct Connection {
    pub round_trip: Duration,
    /// The round trip that the client's reports make out.
    pub reported: Duration,
    /// The one that its transport measures.
    pub transport: Duration,
}

/// Pairs are in the order of the connections.
pub(super) struct Outcome {
    pub downed: [bool; 2],
    pub was_scripted: bool,
    /// Whether each screen has shown the fall of those who fell, and never of another.
    pub screens_agree: bool,
    /// How long after its tick the second screen showed the first fall.
    pub shown_late_ms: Option<f64>,
}

struct Client {
    seat: Seat,
    connection: Connection,
    fighter: Fighter,
    prediction: PredictionClient<Urban>,
    viewer: Viewer,
    replica: Replica<Urban>,
    up: Link<Vec<u8>>,
    down: Link<Vec<u8>>,
    log: Link<Update>,
    script: Option<Script>,
    /// The seats whose fall the log has told of.
    told: Vec<Seat>,
    /// By seat, the tick at which the screen first showed its agent down.
    shown: [Option<u64>; 2],
}

impl Client {
    fn new(options: &Options, seat: Seat, connection: Connection, seed: &Seed) -> Result<Self> {
        let dice = |purpose: u64| seed.dice(1 << 62 | u64::from(seat.0) << 8 | purpose);
        let conditions = Conditions::new(connection.round_trip, 0.0);
        let weapon = options.resolved()?.role(seat).weapon.clone();
        Ok(Self {
            seat,
            connection,
            fighter: Fighter::new(options.furnished()?, &weapon, dice(0)),
            prediction: PredictionClient::new(options, Some(seat), 0, Detail::Predicted, false)?,
            viewer: Viewer::new(Some(seat), Encoding::Binary),
            replica: Replica::default(),
            up: Link::new(conditions, dice(1)),
            down: Link::new(conditions, dice(2)),
            log: Link::new(conditions, dice(3)),
            script: None,
            told: Vec::new(),
            shown: [None; 2],
        })
    }

    fn poll_timeout(&self) -> Option<Duration> {
        let links = [self.up.poll_timeout(), self.down.poll_timeout(), self.log.poll_timeout()];
        links.into_iter().chain([self.prediction.poll_timeout()]).flatten().min()
    }

    fn read_log(&mut self, now: Duration) -> Result<()> {
        while let Some(update) = self.log.poll(now) {
            for entry in self.replica.handle_update(&update)? {
                match entry.body.event() {
                    Some(Event::Arbitrated(script)) => self.script = Some(script.clone()),
                    Some(&(Event::Downed { seat, .. } | Event::Beaten { seat, .. })) => {
                        self.told.push(seat);
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Notes whom a screen shows down at a tick: by a contract, by the script or by the log.
    fn draw(&mut self, tick: u64) {
        let poses = self.prediction.reckoned(tick as f64);
        for (seat, shown) in (0..).zip(&mut self.shown) {
            let id = FIRST_AGENT + seat * SQUAD;
            let is_down = poses.iter().any(|(it, pose)| it.0 == id && pose.looks[0] == 0)
                || self.script.as_ref().is_some_and(|it| it.ends.0 <= tick && it.downs(id))
                || self.told.contains(&Seat(seat));
            *shown = shown.or(is_down.then_some(tick));
        }
    }

    fn handle_time(&mut self, now: Duration) -> Result<()> {
        self.read_log(now)?;
        while let Some(frame) = self.down.poll(now) {
            self.prediction.handle_datagram(&frame, now)?;
        }
        if let Some(tick) = self.prediction.poll_beat(now) {
            let seen = self.replica.view().and_then(|view| self.prediction.observation(view));
            let input = seen.map(|seen| self.fighter.decide(&seen)).unwrap_or_default();
            self.prediction.handle_input(Urban::controls(&input), now);
            self.draw(tick.0);
        }
        if let Some(mut report) = self.prediction.poll_datagram(now) {
            // After the channel comes the time that the client has heard, which a liar puts back.
            let lie_ms = (self.connection.reported - self.connection.round_trip).as_millis() as u16;
            let stamp_ms = u16::from_le_bytes([report[1], report[2]]).wrapping_sub(lie_ms);
            report[1..3].copy_from_slice(&stamp_ms.to_le_bytes());
            self.up.send(now, report);
        }
        Ok(())
    }
}

struct Duel {
    post: Post<Urban>,
    tick_server: TickServer<Urban>,
    /// By seat, which is also the key of its watch.
    clients: [Client; 2],
    now: Duration,
}

impl Duel {
    fn new(options: &Options, connections: [Connection; 2], seed: &Seed) -> Result<Self> {
        let seats = Urban::seating(options)?.min.max(2);
        let client = |seat: u32| Client::new(options, Seat(seat), connections[seat as usize], seed);
        let mut duel = Self {
            post: Post::start(Setup::new(
                MatchId::from_bits(1),
                options.clone(),
                seats,
                seed.clone(),
            ))?,
            tick_server: TickServer::new(options, Urban::policy(), false)?,
            clients: [client(0)?, client(1)?],
            now: Duration::ZERO,
        };
        for &Client { seat, connection, .. } in &duel.clients {
            duel.tick_server.watch(seat.0.into(), Some(seat), 0, Detail::Predicted);
            duel.tick_server.handle_round_trip(seat.0.into(), connection.transport);
        }
        duel.commit()?;
        for seat in duel.post.game().due() {
            let command = Some(Command::Ready);
            duel.post.propose(Proposal { seat, id: 1, turn: None, command, reasons: None })?;
        }
        Ok(duel)
    }

    fn commit(&mut self) -> Result<()> {
        if self.post.poll_commit().is_some() {
            self.post.handle_committed(self.now);
        }
        for client in self.clients.iter_mut().filter(|it| self.post.has_news(&it.viewer)) {
            if let Some(update) = self.post.announce(&client.viewer, self.now)? {
                client.viewer.after = Some(update.upto);
                client.log.send(self.now, update);
            }
        }
        Ok(())
    }

    /// Goes on to the next moment at which anything happens.
    fn advance(&mut self) -> Result<()> {
        let clients = self.clients.iter().filter_map(Client::poll_timeout);
        let next = clients.chain(self.tick_server.poll_timeout(&self.post)).min();
        self.now = next.context("the duel stands still")?.max(self.now);
        for client in &mut self.clients {
            while let Some(report) = client.up.poll(self.now) {
                self.tick_server.handle_datagram(client.seat.0.into(), &report, self.now)?;
            }
        }
        self.tick_server.handle_time(&mut self.post, self.now)?;
        while let Some((key, frame)) = self.tick_server.poll_frame() {
            self.clients[key as usize].down.send(self.now, frame);
        }
        self.commit()?;
        self.clients.iter_mut().try_for_each(|client| client.handle_time(self.now))
    }
}

/// Fights one duel. The connections change seats from one seed to the next.
pub(super) fn fight(options: &Options, connections: [Connection; 2], seed: u64) -> Result<Outcome> {
    let seats = if seed.is_multiple_of(2) { [0, 1] } else { [1, 0] };
    let mut duel = Duel::new(options, seats.map(|it| connections[it]), &Seed::from_number(seed))?;
    let (mut fallen, mut end) = ([None; 2], LONGEST);
    while duel.now < end {
        duel.advance()?;
        for (seat, fell) in (0..).map(Seat).zip(&mut fallen) {
            if fell.is_none() && duel.post.game().agents().all(|it| it.seat != seat) {
                (*fell, end) = (Some(duel.post.tick().0), end.min(duel.now + AFTERMATH));
            }
        }
    }
    let downed = fallen.map(|it| it.is_some());
    let first = |ticks: [Option<u64>; 2]| ticks.into_iter().flatten().min().map(|it| it as f64);
    let late_ticks = first(duel.clients[seats[1]].shown).zip(first(fallen)).map(|(a, b)| a - b);
    Ok(Outcome {
        downed: seats.map(|seat| downed[seat]),
        was_scripted: duel.clients.iter().any(|it| it.script.is_some()),
        screens_agree: duel.clients.iter().all(|it| it.shown.map(|it| it.is_some()) == downed),
        shown_late_ms: late_ticks.map(|ticks| ticks * TICK.as_millis() as f64),
    })
}
