//! Figures that have been laid out.

use std::borrow::Cow;
use std::path::PathBuf;

use pyo3::prelude::*;
use superdarn::plot;

use crate::errors::raise;
use crate::session::Session;

#[pyclass(frozen, module = "superdarn_gpu._native")]
pub struct Figure(plot::Figure);

#[pymethods]
impl Figure {
    /// Does the work of a command that draws.
    #[new]
    fn new(py: Python<'_>, session: &Session) -> PyResult<Self> {
        session.work(py, || session.call.draw(&session.pipeline)).map(Self)
    }

    #[getter]
    fn size_px(&self) -> (u32, u32) {
        self.0.size_px().into()
    }

    fn render(&self, py: Python<'_>, format: &str) -> PyResult<Cow<'static, [u8]>> {
        let format = format.parse().map_err(raise)?;
        Ok(py.detach(|| self.0.render(format)).into())
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(path)).map_err(raise)
    }
}
