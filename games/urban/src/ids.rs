//! How citizens, items and agents are numbered.

use bastide_protocol::Seat;

/// The id of the first item. Lower ones are citizens'.
pub const FIRST_ITEM: u32 = 50_000;
/// The id of the first seat's first agent.
pub const FIRST_AGENT: u32 = 60_000;
/// The most agents in a squad, and so the ids that each seat has.
pub const SQUAD: u32 = 8;

pub(crate) fn agent(seat: Seat, member: u32) -> u32 {
    seat.0.wrapping_mul(SQUAD).wrapping_add(FIRST_AGENT + member)
}

/// The seat of an agent, and its place in the squad.
pub(crate) fn member(id: u32) -> (Seat, u32) {
    let number = id.wrapping_sub(FIRST_AGENT);
    (Seat(number / SQUAD), number % SQUAD)
}
