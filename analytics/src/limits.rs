//! Size limits of training data and models. A later release may raise one, never lower it.

/// The most states of one hidden Markov model.
pub const STATES: usize = 32;
/// The most different actions.
pub const SYMBOLS: usize = 1000;
/// The most types in a model.
pub const TYPES: usize = 200;
/// The most actions in one row.
pub const ROW_ACTIONS: usize = 4_000_000;
/// The longest name of an action or a type.
pub const NAME_CHARS: usize = 100;
