//! Reviews a finished game: the odds after each move, and better moves.

use bastide_carcassonne::{Carcassonne, Event, Options, Position};
use bastide_protocol::{
    Encoding, Entry, Game, Payload, RuleError,
    api::{Missed, Remark},
};

use super::{
    Value,
    evaluation::{Candidate, Judge},
    expectimax::Expectimax,
};
use crate::carcassonne::odds::Odds;

/// A move that seems so many points better than the one that was made is compared with it two turns
/// ahead.
const SUSPECT: f32 = 0.75;
/// A move that gains fewer points is not worth a mention.
const SLIGHT: f32 = 1.0;

/// Several times what the widest board needs for that comparison.
pub(super) const NODES_PER_MOVE: u64 = 40_000;

/// For each move of a log: the odds of winning after it, and a better move with the same tile if there was one.
pub fn review(
    options: &Options,
    players: u32,
    log: &[Entry<Event>],
) -> Result<Vec<Remark>, RuleError> {
    let (value, mut position) = (Value::default(), Position::new(players, *options)?);
    let (mut judge, mut remarks) = (Judge::new(&value.0, &position), Vec::new());
    for (seq, event) in log.iter().filter_map(|it| Some((it.seq, it.body.event()?))) {
        let mut before = position.without_hands();
        Carcassonne::observe(&mut position, event)?;
        let &Event::Placed { seat, tile, .. } = event else { continue };
        if before.hand().is_none() {
            before.draw(tile)?;
        }
        let odds = &mut Odds::after_this_turn(&before);
        let own = event.step().and_then(|step| judge.value(&before, odds, step));
        let Some(Candidate { step: made, evaluation: own }) = own else { continue };
        let (best, seat) = (judge.rank_moves(&before)[0], seat.index());
        let mut search = Expectimax::new(&value, &before, NODES_PER_MOVE, None);
        let mut lead = |step| Some(search.follow(&before, step, 1)?.evaluation.lead(seat));
        let is_suspect = best.evaluation.lead(seat) - own.lead(seat) >= SUSPECT;
        let gain = is_suspect.then(|| Some(lead(best.step)? - lead(made)?)).flatten();
        let command = Payload::new(Encoding::Json, &best.step).map_err(RuleError::new)?;
        let missed = gain.filter(|&it| it >= SLIGHT).map(|points| Missed { command, points });
        remarks.push(Remark { seq, odds: own.odds[..players as usize].into(), missed });
    }
    Ok(remarks)
}
