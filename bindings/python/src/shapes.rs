//! Makes dicts that share their keys, as the attributes of one class's instances do.
//!
//! They are ordinary dicts of half the size. An answer has two for each phrase, so most of Python's time goes on
//! filling memory with them and on walking it for garbage.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyType};
use rustc_hash::FxHashMap;

/// CPython leaves room for more attributes until a class has had about this many instances.
const SETTLED: usize = 32;

/// A field's name, which is known by its address.
#[derive(Clone, Copy, Eq)]
pub struct Name(pub &'static str);

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl std::hash::Hash for Name {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.as_ptr().hash(state);
    }
}

/// A dict to copy, and its keys.
type Shape = (Py<PyDict>, Vec<Py<PyString>>);

/// The shapes so far. They pass from one user to the next, and no lock is held while Python runs.
pub struct Shapes(FxHashMap<Vec<Name>, Shape>);

fn spare() -> MutexGuard<'static, Vec<FxHashMap<Vec<Name>, Shape>>> {
    static SPARE: Mutex<Vec<FxHashMap<Vec<Name>, Shape>>> = Mutex::new(Vec::new());
    SPARE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Shapes {
    fn drop(&mut self) {
        spare().push(std::mem::take(&mut self.0));
    }
}

impl Shapes {
    pub fn take() -> Self {
        Self(spare().pop().unwrap_or_default())
    }

    pub fn dict<'py>(
        &mut self,
        py: Python<'py>,
        names: &[Name],
        values: impl Iterator<Item = Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (blank, keys) = match self.0.get(names) {
            Some(known) => known,
            None => self.0.entry(names.to_vec()).or_insert(shape(py, names)?),
        };
        let dict = blank.bind(py).copy()?;
        keys.iter().zip(values).try_for_each(|(key, value)| dict.set_item(key, value))?;
        Ok(dict)
    }
}

fn shape(py: Python, names: &[Name]) -> PyResult<Shape> {
    let keys: Vec<_> = names.iter().map(|name| PyString::intern(py, name.0)).collect();
    let class = py.get_type::<PyType>().call1(("Record", (), PyDict::new(py)))?;
    let first = class.call0()?;
    keys.iter().try_for_each(|key| first.setattr(key, py.None()))?;
    (0..SETTLED).try_for_each(|_| class.call0().map(drop))?;
    Ok((first.getattr("__dict__")?.cast_into::<PyDict>()?.unbind(), keys.into_iter().map(Bound::unbind).collect()))
}
