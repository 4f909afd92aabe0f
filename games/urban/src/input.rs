//! A seat's orders to its agents, and their encoding on the wire.

use std::f32::consts::TAU;

use bastide_netcode::Orders;
use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize};
use ts_rs::TS;

use crate::SQUAD;

/// The bits of the first byte. The lowest is always set, so that silence differs from any input.
const HEARD: u8 = 1;
const DRINK: u8 = 2;
const WAVE: u8 = 4;
/// The client can read a [`Script`](crate::Script). No other has its fights arbitrated.
const READS_SCRIPTS: u8 = 8;
/// The bit of an order's first byte above the number of its task.
const RUN: u8 = 8;
const STEPS_PER_M: f32 = 4.0;

/// All that a seat wants just now. In JSON any field may be left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Input {
    /// For the members of its squad, in order. One that gets none, or in JSON an empty one, keeps its last.
    #[serde(deserialize_with = "written_orders")]
    pub orders: Vec<Order>,
    /// Whether to drink a potion, if it is hurt and has one.
    pub drink: bool,
    /// Whether to wave to those nearby.
    pub wave: bool,
    /// A line for the match's chat.
    pub say: Option<String>,
}

/// What one agent is to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Order {
    /// What.
    pub task: Task,
    /// Whether it runs, for as long as its stamina lasts.
    pub run: bool,
}

/// What an [`Order`] says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Task {
    /// Stand still.
    #[default]
    Hold,
    /// Go to a point, or as near as one can, by the shortest way. A key opens a door on the way.
    Go(#[ts(type = "[number, number]")] Vec2),
    /// Go on in a direction: radians anticlockwise from east. It ends if the seat falls silent.
    Head(f32),
    /// Keep beside the agent with this id.
    Follow(u32),
    /// Chase the agent with this id, and strike it.
    Attack(u32),
    /// Leave the standing order as it is, whatever `run` says.
    #[ts(skip)]
    Keep,
    /// Go on with the standing task, at the pace that `run` says.
    #[ts(skip)]
    Continue,
}

/// Reads orders in which what is left out stays as it is.
fn written_orders<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Order>, D::Error> {
    #[derive(Default, Deserialize)]
    #[serde(deny_unknown_fields, expecting = "an order")]
    struct Written {
        task: Option<Task>,
        run: Option<bool>,
    }
    if !from.is_human_readable() {
        return Vec::deserialize(from);
    }
    let order = |written: Option<Written>| {
        let Written { task, run } = written.unwrap_or_default();
        let task = task.unwrap_or(if run.is_some() { Task::Continue } else { Task::Keep });
        Order { task, run: run.unwrap_or_default() }
    };
    Ok(Vec::deserialize(from)?.into_iter().map(order).collect())
}

impl Order {
    /// An order to do that at a walk.
    pub fn new(task: Task) -> Self {
        Self { task, run: false }
    }

    /// The same order, at a run or not.
    pub fn running(self, run: bool) -> Self {
        Self { run, ..self }
    }

    /// What stands once this has been given after `standing`.
    pub(crate) fn after(self, standing: Self) -> Self {
        match self.task {
            Task::Keep => standing,
            Task::Continue if standing.task != Task::Keep => standing.running(self.run),
            _ => self,
        }
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        let (number, rest) = match self.task {
            Task::Hold => (0, Vec::new()),
            Task::Go(to) => {
                let steps =
                    to.to_array().map(|it| ((it * STEPS_PER_M).round() as u32).min(0xff_ffff));
                (1, steps.iter().flat_map(|it| it.to_le_bytes().into_iter().take(3)).collect())
            }
            Task::Head(angle) => (2, vec![(angle / TAU * 256.0).round() as i64 as u8]),
            Task::Follow(id) => (3, id.to_le_bytes().into()),
            Task::Attack(id) => (4, id.to_le_bytes().into()),
            Task::Keep => (5, Vec::new()),
            Task::Continue => (6, Vec::new()),
        };
        bytes.push(number | if self.run { RUN } else { 0 });
        bytes.extend(rest);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let head = *bytes.split_off_first()?;
        let mut number = |length| {
            let digits = bytes.split_off(..length)?.iter();
            Some(digits.rfold(0, |number, &digit| number << 8 | u32::from(digit)))
        };
        let task = match head & (RUN - 1) {
            1 => Task::Go(Vec2::new(number(3)? as f32, number(3)? as f32) / STEPS_PER_M),
            2 => Task::Head(number(1)? as f32 / 256.0 * TAU),
            3 => Task::Follow(number(4)?),
            4 => Task::Attack(number(4)?),
            5 => Task::Keep,
            6 => Task::Continue,
            _ => Task::Hold,
        };
        Some(Self { task, run: head & RUN != 0 })
    }
}

impl Input {
    /// These orders and nothing else.
    pub fn of(orders: impl IntoIterator<Item = Order>) -> Self {
        Self { orders: orders.into_iter().collect(), ..Self::default() }
    }

    /// The same, with the orders of `earlier` for the agents that it gives none.
    pub(crate) fn after(mut self, earlier: &Self) -> Self {
        self.orders.resize(self.orders.len().max(earlier.orders.len()), Order::new(Task::Keep));
        for (order, standing) in self.orders.iter_mut().zip(&earlier.orders) {
            *order = order.after(*standing);
        }
        self
    }

    pub(crate) fn write(&self) -> Orders {
        let wishes = (DRINK * u8::from(self.drink)) | (WAVE * u8::from(self.wave));
        let mut bytes = vec![HEARD | READS_SCRIPTS | wishes];
        self.orders.iter().take(SQUAD as usize).for_each(|order| order.write(&mut bytes));
        Orders(bytes)
    }

    /// Whether the client that sent these can read a [`Script`](crate::Script).
    pub(crate) fn reads_scripts(Orders(bytes): &Orders) -> bool {
        bytes.first().is_some_and(|head| head & READS_SCRIPTS != 0)
    }

    pub(crate) fn read(Orders(bytes): &Orders) -> Self {
        let mut bytes = &bytes[..];
        let head = bytes.split_off_first().copied().unwrap_or_default();
        let orders = std::iter::from_fn(|| Order::read(&mut bytes)).take(SQUAD as usize);
        Self { drink: head & DRINK != 0, wave: head & WAVE != 0, ..Self::of(orders) }
    }
}
