//! The models and their training, through the crate's public interface.

mod edges;
mod golden;
mod made_up;
mod reference;
mod training;
mod unknown;
