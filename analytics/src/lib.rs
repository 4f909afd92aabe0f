//! Tells what type of player made a sequence of actions, by a hidden Markov model for each type.
//! The models start from Thawonmas's feature mapping. Nothing here has a file, a clock or a random
//! source; the caller hands in the seed.
//!
//! ```
//! use bastide_analytics::{Corpus, Doubt, Training, train};
//!
//! let mut corpus = Corpus::default();
//! for (killer, socialiser) in [("Ada", "Bo"), ("Cy", "Di"), ("Ed", "Flo")] {
//!     corpus.add(killer, Some("killer"), ["walk", "attack", "attack"].repeat(20))?;
//!     corpus.add(socialiser, Some("socialiser"), ["walk", "chat"].repeat(30))?;
//! }
//! let model = train(&corpus, &Training::default())?;
//!
//! assert_eq!(model.classify([["walk", "chat"].repeat(15)]).name(), "socialiser");
//! assert_eq!(model.classify([["attack"]]).name(), "unknown");
//! assert_eq!(model.classify([["chat", "attack"].repeat(15)]).doubt, Some(Doubt::FitsNoType));
//! # Ok::<(), bastide_analytics::Error>(())
//! ```

mod calibration;
mod cluster;
mod corpus;
mod error;
mod evaluation;
mod evidence;
mod fit;
mod folds;
mod frequencies;
mod hmm;
pub mod limits;
mod mapping;
mod model;
mod neighbours;
mod ngrams;
mod pruning;
mod rejection;
mod training;
mod verdict;

pub use cluster::cluster;
pub use corpus::{Corpus, name_key};
pub use error::Error;
pub use evaluation::{Method, Score, evaluate};
pub use fit::LEAST_FIT;
pub use hmm::{Hmm, Symbol};
pub use mapping::Thresholds;
pub use model::{Model, PlayerType};
pub use rejection::{Group, Rejection, Tally, evaluate_rejection};
pub use training::{Start, Training, train};
pub use verdict::{Doubt, UNKNOWN, Verdict};
