//! Settles a fight ahead of time when a link is too slow for rewinding: Schirra's Wotan principle.
//!
//! When two agents are under orders to attack each other and nobody else is at them, copies of the two
//! are run ahead by the ordinary rules and dice. If they come to blows before the slow seat could do
//! anything about it, the blows become a [`Script`], which the real agents then play out.

use bastide_protocol::Tick;

use super::{LagCompensation, MOST_REWIND_STEPS};
use crate::{
    Blow, Script, Task,
    world::{
        Agent, Effect, Interaction, LastStep, Outbox, Presence, STEP_S, Setting, StepOutput, World,
        bodies::{Bodies, Body},
        steps,
        stimuli::Stimuli,
    },
};

/// Fights are looked for once in so many steps, which is less than any slow link's lag.
const LOOK_STEPS: u64 = 5;
/// A look runs at most so many pairs ahead. Any others wait for a later one.
const MOST_PAIRS: usize = 8;
/// The longest script. If both still stand after it, their seats can give new orders.
const LONGEST_S: f32 = 6.0;

/// The scripts for the fights that are coming, after the step of `tick`.
pub(super) fn settle(
    lag: &LagCompensation,
    (tick, time_s): (Tick, f32),
    world: &World,
    setting: &Setting,
) -> Vec<Script> {
    if !world.step.is_multiple_of(LOOK_STEPS) {
        return Vec::new();
    }
    let coming = world.agents().filter_map(|first| {
        let Task::Attack(id) = first.order.task else { return None };
        let second = world.agent(id).filter(|it| it.order.task == Task::Attack(first.id))?;
        let links = [first.id, id].map(|id| lag.links.of(id));
        let lag_steps = links[0].lag_steps.max(links[1].lag_steps);
        let is_due = first.id < id
            && lag_steps > MOST_REWIND_STEPS
            && links.iter().all(|link| link.reads_scripts)
            && lag.scripts.iter().all(|it| !it.agents.contains(&first.id))
            && could_meet([first, second], lag_steps, setting);
        is_due.then_some(([first, second], lag_steps))
    });
    let alone = coming.filter(|(pair, _)| are_left_alone(*pair, world, setting));
    let run = |(pair, lag_steps)| run_ahead(pair, lag_steps, (tick, time_s), world, setting);
    alone.take(MOST_PAIRS).filter_map(run).collect()
}

/// Whether the two are on their feet, are near enough to meet within so many steps, and see each other. A script
/// thus names nobody whom fog hides.
fn could_meet(pair: [&Agent; 2], within_steps: u64, setting: &Setting) -> bool {
    let [first, second] = pair;
    let roles = pair.map(|it| setting.scenario.role(it.seat()));
    let reach_m = roles[0].weapon.reach_m.max(roles[1].weapon.reach_m);
    let closing_m = (roles[0].run_mps + roles[1].run_mps) * STEP_S * within_steps as f32;
    pair.iter().all(|it| it.presence().is_some())
        && !setting.scenario.are_allies(first.seat(), second.seat())
        && first.at.distance(second.at) <= reach_m + closing_m
        && setting.sees(first.at, second.at)
}

/// Whether no third agent that sees one of the two means to strike it.
fn are_left_alone(pair: [&Agent; 2], world: &World, setting: &Setting) -> bool {
    let threatens = |third: &Agent, it: &Agent| {
        (third.order.task == Task::Attack(it.id) || third.arms(setting).at_will)
            && third.presence().is_some()
            && !setting.scenario.are_allies(third.seat(), it.seat())
            && setting.sees(third.at, it.at)
    };
    let mut others = world.agents().filter(|third| pair.iter().all(|it| it.id != third.id));
    !others.any(|third| pair.iter().any(|it| threatens(third, it)))
}

/// The fight of the two in a world of their own, unless it does not begin within `lag_steps`.
fn run_ahead(
    pair: [&Agent; 2],
    lag_steps: u64,
    (tick, time_s): (Tick, f32),
    world: &World,
    setting: &Setting,
) -> Option<Script> {
    let (agents, mut pair) = (pair.map(|it| it.id), pair.map(Agent::clone));
    let unread = world.regions.all().iter().flat_map(|region| &region.interactions);
    let mut unread: Vec<_> = unread.filter(|it| agents.contains(&it.to)).copied().collect();
    unread.sort_by_key(|it| it.from);
    let mut script = Script { agents, blows: Vec::new(), ends: tick };
    for ahead in 1..steps(LONGEST_S) {
        let time = (world.step + ahead, time_s + ahead as f32 * STEP_S);
        let outboxes = step_alone(&mut pair, &unread, time, setting);
        if pair.iter().any(|it| it.presence().is_none()) {
            break;
        }
        // A strike lands in the step after it.
        script.ends = Tick(tick.0 + ahead + 1);
        for (own, out) in outboxes.iter().enumerate().filter(|(_, out)| out.strike.is_some()) {
            let target = &pair[1 - own];
            let leaves = out.interactions.iter().find_map(|it| match it.effect {
                Effect::Hit { damage } if target.shielded_until <= time.0 + 1 => {
                    Some(target.health.saturating_sub(damage))
                }
                _ => None,
            });
            script.blows.push(Blow { tick: script.ends, by: agents[own], leaves });
        }
        if script.blows.is_empty() && ahead > lag_steps + LOOK_STEPS {
            break;
        }
        unread = outboxes.into_iter().flat_map(|out| out.interactions).collect();
    }
    (!script.blows.is_empty()).then_some(script)
}

fn step_alone(
    pair: &mut [Agent; 2],
    unread: &[Interaction],
    (step, time_s): (u64, f32),
    setting: &Setting,
) -> [Outbox; 2] {
    let agents: Vec<_> = pair.iter().filter_map(Agent::presence).collect();
    let bodies = agents.iter().map(|&Presence { id, at, velocity, .. }| Body { id, at, velocity });
    let before = LastStep {
        setting,
        step,
        time_s: Some(time_s),
        bodies: &Bodies::new(&Vec::from_iter(bodies)),
        agents: &agents,
        items: &[],
        stimuli: &Stimuli::new(Vec::new()),
        centres: &[],
    };
    pair.each_mut().map(|agent| {
        let own: Vec<_> = unread.iter().filter(|it| it.to == agent.id).copied().collect();
        let mut out = Outbox::default();
        agent.advance(&own, &before, &mut out);
        out
    })
}

/// Makes the blows that land in `tick`, and keeps the two from making any others in its step.
pub(super) fn play(
    script: &Script,
    tick: Tick,
    world: &mut World,
    setting: &Setting,
    output: &mut StepOutput,
) {
    let step = world.step;
    for blow in script.blows.iter().filter(|blow| blow.tick == tick) {
        let target = world.agent(script.opponent(blow.by)).and_then(Agent::presence);
        let Some(target) = target else { continue };
        let mut out = world.act(blow.by, |agent, out| {
            // The outcome stands, though the target may have come upon food meanwhile.
            let damage = blow.leaves.map(|leaves| target.health.saturating_sub(leaves));
            agent.strike((&target, target.at - agent.at), damage, (step, setting), out);
        });
        // It is no first blow, and calls for no answer.
        out.strike = None;
        output.add(out);
    }
    for id in script.agents {
        world.act(id, |agent, _| agent.weapon.ready_at = agent.weapon.ready_at.max(step + 2));
    }
}

/// Whether a script that has more to come must be called off: one of its agents has left the streets, or
/// a third has struck at one.
pub(super) fn is_disturbed(script: &Script, world: &World, output: &StepOutput) -> bool {
    script.agents.iter().any(|&id| world.agent(id).and_then(Agent::presence).is_none())
        || output.strikes.iter().any(|strike| script.agents.contains(&strike.to))
}
