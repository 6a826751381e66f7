//! DMAP in memory, which stands for a file.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};

/// Records as DMAP. They are a fraction of the size of Python's objects, and every stage reads them fast.
#[pyclass(frozen, from_py_object, module = "superdarn_gpu._native")]
#[derive(Clone)]
pub struct Buffer(Arc<Vec<u8>>);

#[pymethods]
impl Buffer {
    #[new]
    fn new(bytes: &[u8]) -> Self {
        bytes.to_vec().into()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Bound<'py, PyBytes>,)) {
        (py.get_type::<Self>(), (PyBytes::new(py, &self.0),))
    }
}

impl From<Vec<u8>> for Buffer {
    fn from(mut bytes: Vec<u8>) -> Self {
        bytes.shrink_to_fit();
        Self(Arc::new(bytes))
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}
