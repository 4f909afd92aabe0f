//! Who watches a real-time match: their datagrams in, and its frames out.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use bastide_netcode::{MirrorAddress, relay::Route};
use bastide_protocol::{Encoding, Reason, Rejection, RuleError, Seat, ServerMessage};
use tokio::time::Instant;

use super::MatchActor;
use crate::matches::{
    channel::Wake,
    client::{ClientId, send_frames},
    remote::wire::FromMatch,
    request::Watcher,
};

/// One follow may have a watch and its successor. Any more end the oldest.
const WATCHES_PER_FOLLOW: usize = 2;
/// No more frames are built this close to the next beat. It leaves time to send them, and to save.
const SPARE: Duration = Duration::from_millis(5);

#[derive(Default)]
pub(super) struct Watchers {
    /// By their keys on the tick server, which rise.
    all: BTreeMap<u64, Watcher>,
    newest: u64,
    /// The tick server knows those up to this key. Before the start there is no tick server to tell.
    registered: u64,
    /// Notified by each datagram of a fast match, which may be the last that its beat waits for.
    pub wake: Arc<Wake>,
}

impl Watchers {
    pub fn any(&self) -> bool {
        !self.all.is_empty()
    }
    /// Of those that have volunteered to relay, and can.
    pub fn routes(&self) -> impl Iterator<Item = (u64, Route)> {
        let volunteers = self.all.iter().filter(|(_, watcher)| watcher.channel.has_had_notes());
        volunteers.filter_map(|(&key, watcher)| Some((key, watcher.client.route()?)))
    }
}

impl MatchActor {
    pub(super) fn watch(&mut self, watcher: Watcher) -> Result<(), Rejection> {
        let (info, follow) = (&self.record.info, (watcher.client.id, watcher.seat));
        if !self.is_real_time {
            return Err(Reason::Invalid.because(format_args!("nothing moves in {}", info.game)));
        }
        if !self.followers.iter().any(|it| (it.client.id, it.viewer.seat) == follow) {
            return Err(Reason::Forbidden.because("follow the match first, from the same seat"));
        }
        if info.fast {
            watcher.channel.set_wake(&self.watchers.wake, None);
        }
        let steers = self.watchers.all.values().rfind(|it| it.seat == watcher.seat);
        if let Some(Watcher { client, seat: Some(_), .. }) = steers
            && client.id != watcher.client.id
            && client.encoding == Encoding::Json
        {
            client.send(&ServerMessage::Displaced { match_id: info.id });
        }
        self.watchers.newest += 1;
        self.watchers.all.insert(self.watchers.newest, watcher);
        let own = self.watchers.all.iter().filter(|(_, it)| (it.client.id, it.seat) == follow);
        let surplus = own.rev().nth(WATCHES_PER_FOLLOW).map(|(&key, _)| key);
        self.drop_watchers(|key, _| Some(key) == surplus);
        Ok(())
    }

    /// Ends the watches of a follow.
    pub(super) fn unwatch(&mut self, client: ClientId, seat: Option<Seat>) {
        self.drop_watchers(|_, watcher| (watcher.client.id, watcher.seat) == (client, seat));
    }

    /// Ends these watches, and those that their clients have ended.
    fn drop_watchers(&mut self, which: impl Fn(u64, &Watcher) -> bool) {
        let mut tick_server = self.post.as_mut().and_then(|post| post.tick_server());
        let ends = |&key: &u64, it: &mut Watcher| {
            which(key, it) || it.channel.is_closed() || it.client.is_closed()
        };
        for (key, _) in self.watchers.all.extract_if(.., ends) {
            tick_server.iter_mut().for_each(|tick_server| tick_server.unwatch(key));
        }
    }

    /// Gives the post the time. A tick server first hears what has come, and then speaks.
    pub(super) fn run_post(&mut self) -> Result<(), RuleError> {
        self.drop_watchers(|_, _| false);
        let Some(post) = &mut self.post else { return Ok(()) };
        let (watchers, now, instant) = (&mut self.watchers, self.clock.now(), Instant::now());
        if let Some(tick_server) = post.tick_server() {
            for (&key, watcher) in &watchers.all {
                if key > watchers.registered {
                    let remote = watcher.client.remote.as_ref().filter(|_| watcher.is_mirrored);
                    let mirror =
                        remote.map(|it| MirrorAddress { mirror: it.stream, client: it.id.0 });
                    tick_server.watch(
                        key,
                        watcher.seat,
                        watcher.channel.number,
                        watcher.detail,
                        mirror,
                    );
                }
                if !watcher.channel.poll_news() {
                    continue;
                }
                tick_server.handle_round_trip(key, watcher.client.round_trip().unwrap_or_default());
                for (datagram, came) in watcher.channel.take() {
                    tick_server.handle_datagram(key, &datagram, now.saturating_sub(instant - came));
                }
                watcher
                    .channel
                    .take_notes()
                    .iter()
                    .for_each(|note| tick_server.handle_note(key, note, now));
            }
            watchers.registered = watchers.newest;
        }
        post.handle_time(now)?;
        if let Some(tick_server) = post.tick_server() {
            for (mirror, update) in tick_server.take_mirror_updates() {
                let mut remotes = watchers.all.values().filter_map(|it| it.client.remote.as_ref());
                if let Some(remote) = remotes.find(|remote| remote.stream == mirror) {
                    remote.sender.send(FromMatch::Mirror(update));
                }
            }
            while let Some((key, notices)) = tick_server.poll_notices() {
                if let Some(Watcher { client, channel, .. }) = watchers.all.get(&key) {
                    client.send(&ServerMessage::Relay { channel: channel.number, notices });
                }
            }
        }
        while let Some(tick_server) = post.tick_server() {
            let addressed = |(key, frame)| Some((watchers.all.get(&key)?.client.clone(), frame));
            let frames = std::iter::from_fn(|| tick_server.poll_frame()).filter_map(addressed);
            send_frames(&self.matches.ops.network, frames.collect());
            self.matches.ops.metrics.add_counts(&self.record.info.game, &tick_server.take_counts());
            if !post.build_more_frames(self.clock.now() + SPARE) {
                break;
            }
        }
        self.report_regions(now);
        self.announce_in_turn()
    }
}
