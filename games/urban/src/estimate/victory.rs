//! The chance that the travellers' side scores more.

use super::{Constants, forces::Force, outline::Outline};

/// If each traveller gets home with the probability `share`, after `time_s`. Their fates hang together,
/// so the chance is far less steep than a binomial's.
pub(super) fn chance(outline: &Outline, constants: &Constants, share: f32, time_s: f32) -> f32 {
    let Outline { forces, points, time_limit_s, .. } = outline;
    let [arrival, haste, interception, survivor] =
        [points.arrival, points.haste, points.interception, points.survivor].map(|it| it as f32);
    let count = |force: Option<Force>| force.map_or(0.0, |it| it.agents);
    let interceptors: f32 = forces.teams.iter().map(|(_, team)| team.agents).sum();
    // The side's lead if nobody gets home, and what all its travellers add to that. Guards and
    // interceptors are taken to lose as many as each other.
    let lead =
        survivor * (count(forces.guards) - interceptors) - interception * count(forces.travellers);
    let each = arrival + haste * (1.0 - time_s / time_limit_s) + survivor + interception;
    let swing = each * count(forces.travellers);
    let (needed, share) = (-lead / swing, share.clamp(0.0, 1.0));
    if !(swing > 0.0 && needed > 0.0 && needed < 1.0) {
        return f32::from(lead + swing * share > 0.0);
    }
    let against = (1.0 - share) / share * needed / (1.0 - needed);
    (1.0 + against.powf(constants.sureness) / constants.even_odds).recip()
}
