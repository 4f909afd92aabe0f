//! Splits a move's utility into reasons, and explains them in words.

use bastide_carcassonne::{Bonus, Kind, Move, Piece, Position, Scoring};
use bastide_protocol::Seat;

use super::{Weights, evaluation::Evaluation, pieces::TURN};

/// The most reasons that an explanation gives.
const TOLD: usize = 4;
/// A reason below this many points would be shown as 0.0.
const NEGLIGIBLE: f64 = 0.05;

#[derive(Clone, Copy)]
enum Reason {
    Extend,
    Start(Kind),
    Finish,
    Sneak,
    Block,
    Risk,
    Followers,
    Fields,
    Goods,
    Builder,
    ExtraTurn,
}

/// What a move changes, reason by reason, before the weights.
pub(super) struct Reasons([(Reason, f64); 9]);

impl Reasons {
    /// `scored` says whether the move paid the seat that made it, and `again` whether it earned an extra turn.
    pub fn new(
        step: &Move,
        scored: bool,
        again: bool,
        before: &Evaluation,
        after: &Evaluation,
    ) -> Self {
        let (mut built, mut risk) =
            (after.own.built - before.own.built, after.own.risk - before.own.risk);
        let building = match step.follower {
            _ if scored => {
                // What was in doubt is now won, and that is the merit of finishing.
                built += std::mem::take(&mut risk);
                Reason::Finish
            }
            Some(it) if it.kind != Kind::Field && it.piece != Piece::Builder => {
                Reason::Start(it.kind)
            }
            _ => Reason::Extend,
        };
        Self([
            (building, built),
            (Reason::Risk, risk),
            (Reason::Sneak, after.joins - before.joins),
            (Reason::Block, before.rivals - after.rivals),
            (Reason::Followers, after.own.followers - before.own.followers),
            (Reason::Fields, after.own.fields - before.own.fields),
            (Reason::Goods, after.own.goods - before.own.goods),
            (Reason::Builder, after.own.builder - before.own.builder),
            (Reason::ExtraTurn, TURN * f64::from(again)),
        ])
    }

    pub fn utility(&self, weights: &Weights) -> f64 {
        self.0.iter().map(|&(reason, points)| reason.weight(weights) * points).sum()
    }

    /// The weightiest reasons for `step` in `position`, which scores `scored`.
    pub fn explain(
        &self,
        weights: &Weights,
        position: &Position,
        step: &Move,
        scored: &[Scoring],
    ) -> String {
        let mut told: Vec<_> = (self.0.iter())
            .map(|&(reason, points)| (reason, points > 0.0, reason.weight(weights) * points))
            .filter(|(reason, _, utility)| reason.is_deed() || utility.abs() >= NEGLIGIBLE)
            .collect();
        told.sort_by(|a, b| b.2.abs().total_cmp(&a.2.abs()));
        told.sort_by_key(|(reason, ..)| !reason.is_deed());
        told.truncate(TOLD);
        told.sort_by(|a, b| b.0.is_deed().cmp(&a.0.is_deed()).then(b.2.total_cmp(&a.2)));
        let clause = |&(reason, gain, utility): &(Reason, bool, f64)| {
            format!("{} ({utility:+.1})", reason.words(gain, position.turn(), step, scored))
        };
        if told.is_empty() {
            return "changes nothing that it cares about".into();
        }
        told.iter().map(clause).collect::<Vec<_>>().join("; ")
    }
}

impl Reason {
    /// Whether it is what an onlooker sees the move do, which is told first whatever its weight.
    fn is_deed(self) -> bool {
        matches!(self, Self::Start(_) | Self::Finish)
    }

    fn weight(self, weights: &Weights) -> f64 {
        match self {
            Self::Extend => weights.extend,
            Self::Start(_) => weights.start,
            Self::Finish => weights.finish,
            Self::Sneak => weights.sneak,
            Self::Block => weights.block,
            Self::Risk => weights.risk,
            Self::Followers => weights.followers,
            Self::Fields => weights.fields,
            Self::Goods => weights.goods,
            Self::Builder | Self::ExtraTurn => weights.builder,
        }
    }

    fn words(self, gain: bool, seat: Seat, step: &Move, scored: &[Scoring]) -> String {
        let followers = scored.iter().flat_map(|scoring| &scoring.followers);
        let home = followers.filter(|follower| follower.seat == seat).count();
        let placed = usize::from(step.follower.is_some());
        let piece = step.follower.map(|follower| follower.piece);
        let farmer = step.follower.is_some_and(|follower| follower.kind == Kind::Field);
        let words = match (self, gain) {
            (Self::Finish, _) => return finishes(seat, scored),
            (Self::Start(kind), _) => {
                let special = piece.filter(|&piece| piece != Piece::Follower);
                let with = special.map(|piece| format!(" with its {piece}")).unwrap_or_default();
                return format!("claims a {kind}{with}");
            }
            (Self::Extend, true) => "extends what it holds",
            (Self::Extend, false) => "gives up a majority",
            (Self::Sneak, true) => "improves its odds in a fight for a feature",
            (Self::Sneak, false) => "leaves less to gain from joining features",
            (Self::Block, true) => "sets its rivals back",
            (Self::Block, false) => "helps a rival",
            (Self::Risk, true) => "makes finishing likelier",
            (Self::Risk, false) => "may not get to finish",
            (Self::Followers, true) if home > placed => "gets a follower back",
            (Self::Followers, true) => "brings a follower's return nearer",
            (Self::Followers, false) if piece == Some(Piece::Pig) => "gives up its pig",
            (Self::Followers, false) if placed > home => "ties up a follower",
            (Self::Followers, false) => "delays a follower's return",
            (Self::Fields, true) if piece == Some(Piece::Pig) => "adds its pig to a field",
            (Self::Fields, true) if farmer => "claims a field",
            (Self::Fields, true) => "improves its fields",
            (Self::Fields, false) => "weakens its fields",
            (Self::Goods, true) => "gains in goods",
            (Self::Goods, false) => "falls behind in goods",
            (Self::Builder, true) if piece == Some(Piece::Builder) => "puts its builder to work",
            (Self::Builder, true) => "makes extra turns likelier",
            (Self::Builder, false) => "makes extra turns less likely",
            (Self::ExtraTurn, _) => "earns an extra turn",
        };
        words.into()
    }
}

fn finishes(seat: Seat, scored: &[Scoring]) -> String {
    let own: Vec<_> = scored.iter().filter(|scoring| scoring.seats.contains(&seat)).collect();
    let points: u32 = own.iter().map(|scoring| scoring.points).sum();
    match own[..] {
        [only] if only.bonus == Some(Bonus::Recall) => format!("recalls its abbot for {points}"),
        [only] => format!("finishes a {} for {points}", only.kind),
        [first, ..] if first.bonus == Some(Bonus::Recall) => {
            format!("recalls its abbot and finishes more, for {points}")
        }
        _ => format!("finishes {} features for {points}", own.len()),
    }
}
