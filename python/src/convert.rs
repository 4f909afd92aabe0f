//! Carries errors, JSON values and sceneries between Rust and Python.

use bastide_bots::BotError;
use pyo3::{exceptions::PyValueError, prelude::*, pybacked::PyBackedBytes};
use serde::{Serialize, de::DeserializeOwned};

pub fn invalid(why: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(why.to_string())
}

/// Prints a policy's traceback. A replay is public, so the error names no more than the exception's type.
pub fn failure(py: Python<'_>, error: &PyErr) -> BotError {
    error.display(py);
    let name = error.get_type(py).name().map(|it| it.to_string()).unwrap_or_default();
    BotError::new(format_args!("its policy failed with {name}"))
}

/// `value` as dicts and lists.
pub fn to_python<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (serde_json::to_string(value).map_err(invalid)?,))
}

/// Reads dicts and lists, which may hold NumPy's numbers.
pub fn from_python<T: DeserializeOwned>(value: &Bound<'_, PyAny>) -> PyResult<T> {
    let text = value.py().import("bastide._arrays")?.call_method1("to_json", (value,))?;
    from_json(&text.extract::<String>()?)
}

/// Reads JSON that the package itself wrote, so that a place in it would mean nothing to the user.
pub fn from_json<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    serde_json::from_str(text).and_then(serde_json::from_value).map_err(invalid)
}

/// A track or a map.
#[derive(FromPyObject)]
pub enum Scenery {
    /// What a file holds.
    File(PyBackedBytes),
    /// A built-in one's name, or a seed.
    Named(String),
}

pub fn random_number() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ())
}
