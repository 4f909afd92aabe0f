//! [`Pilot`]: watches a real-time match, predicts its own entity and sends its inputs.

use bastide_netcode::{
    EntityId, Pose, PredictionClient, PredictionStats, RealTime,
    relay::{Relay, RelayStats},
};
use bastide_protocol::{Detail, Entry, Reply, Request, Tick};
use tokio::time::{Instant, sleep_until};

use crate::{ClientError, Table, channels::Channel, pending::Pending, relay::RelayTask};

/// A [`Table`] together with its match's movement. From a seat it predicts the seat's own entity,
/// reconciles that with the server's corrections, and sends the inputs. It works only during
/// [`next`](Self::next), so call that again without delay.
///
/// ```no_run
/// use bastide_client::{Client, ClientError, Cue, Pilot};
/// use bastide_protocol::{Detail, MatchId, Seat};
/// use bastide_testkit::{rink::{Rink, drive}};
///
/// async fn race(client: &Client, id: MatchId, seat: Seat) -> Result<(), ClientError> {
///     let table = client.follow::<Rink>(id, Some(seat), None).await?;
///     let mut pilot = Pilot::new(table, Detail::Predicted).await?;
///     while let Some(cue) = pilot.next().await? {
///         if let Cue::Beat(_) = cue {
///             let input = pilot.observation().map(|it| drive(&it)).unwrap_or_default();
///             pilot.steer(&input);
///         }
///     }
///     Ok(())
/// }
/// ```
pub struct Pilot<G: RealTime> {
    table: Table<G>,
    options: G::Options,
    /// `None` if it is blind.
    detail: Option<Detail>,
    watch: Box<Watch<G>>,
    volunteers: bool,
    /// The prediction client's times count from here.
    zero: Instant,
}

struct Watch<G: RealTime> {
    prediction: PredictionClient<G>,
    channel: Channel,
    /// The follow that it belongs to. A new connection, or a new host, knows nothing of it.
    follow: u64,
    request: Pending<Result<Reply, ClientError>>,
    /// If the client volunteers to relay, once the watch has started.
    relay_task: Option<RelayTask>,
}

/// What a [`Pilot`] has to tell. `E` is its game's event.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cue<E> {
    /// The table has changed, with these new entries.
    Changed(Vec<Entry<E>>),
    /// An input is due, and will apply after this tick. No other is due until it is given.
    Beat(Tick),
}

impl<G: RealTime> Watch<G> {
    fn open(
        table: &Table<G>,
        options: &G::Options,
        detail: Option<Detail>,
    ) -> Result<Box<Self>, ClientError> {
        let (client, info, seat) = (table.client().clone(), table.info(), table.seat());
        let channel = client.channels().open()?;
        let prediction = match detail {
            Some(detail) => PredictionClient::new(options, seat, channel.number, detail, info.fast),
            None => PredictionClient::blind(options, seat, channel.number, info.fast),
        };
        let prediction = prediction.map_err(ClientError::protocol)?;
        let detail = detail.unwrap_or_default();
        let watch = Request::Watch { match_id: info.id, seat, channel: channel.number, detail };
        let mut request = Pending::default();
        request.start(async move { client.request(watch).await });
        Ok(Box::new(Self {
            prediction,
            channel,
            follow: table.follows(),
            request,
            relay_task: None,
        }))
    }

    fn volunteer(&mut self, table: &Table<G>, options: &G::Options) -> Result<(), ClientError> {
        let (client, info) = (table.client(), table.info());
        let peer_pool = client.channels().peer_pool();
        if let Some(peer_pool) = peer_pool.filter(|_| table.seat().is_some() && !info.fast) {
            let relay = Relay::new::<G>(options, info.id, peer_pool.fingerprint);
            let (relay, channel) = (relay.map_err(ClientError::protocol)?, &self.channel);
            let (client, number) = (client.clone(), channel.number);
            let send = move |note| client.ask(Request::Relay { channel: number, note });
            self.relay_task = Some(RelayTask::start(relay, peer_pool, send, channel.notices()));
        }
        Ok(())
    }
}

impl<G: RealTime> Pilot<G> {
    /// Downloads the match's scenery, and watches the match from the table's seat.
    pub async fn new(table: Table<G>, detail: Detail) -> Result<Self, ClientError> {
        Self::open(table, Some(detail)).await
    }

    /// A pilot that keeps time and steers, but neither predicts nor reckons. It costs the server as
    /// much as any other, so it serves to make load.
    pub async fn blind(table: Table<G>) -> Result<Self, ClientError> {
        Self::open(table, None).await
    }

    async fn open(table: Table<G>, detail: Option<Detail>) -> Result<Self, ClientError> {
        let options = table.client().options::<G>(table.info()).await?;
        let watch = Watch::open(&table, &options, detail)?;
        Ok(Self { table, options, detail, watch, volunteers: true, zero: Instant::now() })
    }

    /// Waits for something to tell. `None` once the match is over. Safe to cancel.
    pub async fn next(&mut self) -> Result<Option<Cue<G::Event>>, ClientError> {
        loop {
            // After a failure it is served directly, until the next connection.
            let has_failed = self.watch.relay_task.as_mut().is_some_and(RelayTask::has_failed);
            if has_failed || self.watch.follow != self.table.follows() {
                self.volunteers = self.watch.follow != self.table.follows();
                self.unwatch();
                self.watch = Watch::open(&self.table, &self.options, self.detail)?;
            }
            let Watch { prediction, channel, request, relay_task, .. } = &mut *self.watch;
            if channel.arrivals.is_empty() {
                relay_task.iter().for_each(|relay_task| relay_task.show(prediction));
                if let Some(tick) = prediction.poll_beat(self.zero.elapsed()) {
                    return Ok(Some(Cue::Beat(tick)));
                }
                prediction
                    .poll_datagram(self.zero.elapsed())
                    .into_iter()
                    .for_each(|it| channel.send(it));
            }
            let alarm = prediction.poll_timeout();
            tokio::select! {
                biased;
                Some((datagram, came)) = channel.arrivals.recv() => {
                    if let Err(why) = prediction.handle_datagram(&datagram, came - self.zero) {
                        tracing::debug!("a frame was dropped: {why}");
                    }
                }
                entries = self.table.next() => return Ok(entries?.map(Cue::Changed)),
                // If the connection or the match has ended meanwhile, the table tells of it.
                watched = request.finish() => match watched {
                    Ok(_) if self.volunteers => self.watch.volunteer(&self.table, &self.options)?,
                    Ok(_) => {}
                    Err(why) => tracing::debug!("a watch did not start: {why}"),
                },
                () = sleep_until(self.zero + alarm.unwrap_or_default()), if alarm.is_some() => {}
            }
        }
    }

    /// What the seat senses at the [`Cue::Beat`] that waits for its input. `None` if there is
    /// none, or unless the detail is [`Detail::Predicted`].
    pub fn observation(&mut self) -> Option<G::Observation> {
        self.watch.prediction.observation(self.table.replica().view()?)
    }

    /// Answers a [`Cue::Beat`]. If the input holds a line of chat, that is sent once, and may be
    /// refused like any other.
    pub fn steer(&mut self, input: &G::Input) {
        if let Some(text) = G::speech(input) {
            self.tell(Request::Say { match_id: self.table.info().id, text: text.into() });
        }
        let (Watch { prediction, channel, .. }, now) = (&mut *self.watch, self.zero.elapsed());
        prediction.handle_input(G::controls(input), now);
        prediction.poll_datagram(now).into_iter().for_each(|datagram| channel.send(datagram));
    }

    /// What to draw now, with corrections blended in.
    pub fn poses(&mut self) -> Vec<(EntityId, Pose)> {
        self.watch.prediction.poses(self.zero.elapsed())
    }

    /// The server's time in ticks, once a frame has come.
    pub fn server_ticks(&self) -> Option<f64> {
        self.watch.prediction.server_ticks(self.zero.elapsed())
    }

    /// The present watch's state, for what is reckoned and what is true.
    pub fn prediction(&self) -> &PredictionClient<G> {
        &self.watch.prediction
    }

    /// The figures of the present watch. A new connection starts them again.
    pub fn stats(&self) -> PredictionStats {
        self.watch.prediction.stats()
    }

    /// How its part in [relaying](crate::Client::connect_as_relay) stands.
    pub fn relay_stats(&self) -> RelayStats {
        self.watch
            .relay_task
            .as_ref()
            .map(|relay_task| relay_task.relay().stats())
            .unwrap_or_default()
    }

    /// The tick up to which it has news of all that it shows, by whichever way.
    pub fn heard(&self) -> Option<Tick> {
        let Watch { relay_task, prediction, .. } = &*self.watch;
        relay_task.as_ref().map_or(prediction.tick(), |relay_task| relay_task.relay().heard())
    }

    /// The match's options, with its scenery in them.
    pub fn options(&self) -> &G::Options {
        &self.options
    }

    /// The seats, the status and the view.
    pub fn table(&self) -> &Table<G> {
        &self.table
    }

    /// As [`Table::propose`]. Nothing is steered until it returns.
    pub async fn propose(&mut self, command: G::Command) -> Result<(), ClientError> {
        self.table.propose(Some(command), None).await.map(drop)
    }

    fn unwatch(&self) {
        self.tell(Request::Unwatch { channel: self.watch.channel.number });
    }

    /// Makes a request whose answer nobody waits for.
    fn tell(&self, request: Request) {
        drop(self.table.client().ask(request));
    }
}

impl<G: RealTime> Drop for Pilot<G> {
    fn drop(&mut self) {
        self.unwatch();
    }
}
