//! What the tests of several crates share. No release build has any of it.

#![allow(missing_docs)]

pub mod rink;
mod tenants;
pub mod well;

pub use tenants::SimulatedTenants;
