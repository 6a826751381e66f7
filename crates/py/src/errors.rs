//! The library's errors and findings, as the classes of `superdarn_gpu.errors`.

use std::io;

use pyo3::exceptions::{PyOSError, PyOverflowError};
use pyo3::prelude::*;
use superdarn::jobs::Spelling;
use superdarn::{Context, Damage, Error, ErrorKind};

const MODULE: &str = "superdarn_gpu.errors";

/// The exception for an error.
pub fn raise(error: Error) -> PyErr {
    let class = match error.kind() {
        ErrorKind::Io(cause) => return os_error(cause, &error),
        ErrorKind::Empty | ErrorKind::Malformed(_) | ErrorKind::Field { .. } => "FormatError",
        ErrorKind::WrongKind { .. } => "KindError",
        ErrorKind::UnknownStation { .. }
        | ErrorKind::OutsideTable { .. }
        | ErrorKind::MissingTable { .. } => "TableError",
        ErrorKind::Device(_) => "DeviceError",
        ErrorKind::Invalid(_) => "OptionError",
        _ => "Error",
    };
    let details = (Spelling::Keyword.error(&error), error.path(), error.record(), error.byte(), error.line());
    Python::attach(|py| py.import(MODULE)?.call_method1(class, details).map(PyErr::from_value))
        .unwrap_or_else(|failure| failure)
}

/// Python's own subclass of `OSError`, such as `FileNotFoundError`.
fn os_error(cause: &io::Error, error: &Error) -> PyErr {
    match (cause.raw_os_error(), error.path()) {
        (Some(number), Some(path)) if cfg!(unix) => {
            let text = cause.to_string().replace(&format!(" (os error {number})"), "");
            PyOSError::new_err((number, text, path.as_os_str().to_owned()))
        }
        _ => io::Error::new(cause.kind(), error.to_string()).into(),
    }
}

/// Takes the context's warnings and damage, as instances of `Warning`.
pub fn findings<'py>(py: Python<'py>, context: &Context) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let module = py.import(MODULE)?;
    let warnings = context.take_warnings().into_iter();
    let warnings =
        warnings.map(|own| module.call_method1("ProcessingWarning", (own.to_string(), own.records)));
    let damage = context.take_damage().into_iter().map(|own| {
        let (message, kind) = (Spelling::Keyword.damage(&own), serde_json::json!(own.kind));
        let Damage { path, record, byte, line, cause, count, field, .. } = own;
        let details = (message, path, record, byte, line, cause, count, kind.as_str(), field);
        module.call_method1("DamageWarning", details)
    });
    warnings.chain(damage).collect()
}

/// The exception for an array whose shape NumPy cannot hold.
pub fn bad_shape(error: numpy::ndarray::ShapeError) -> PyErr {
    PyOverflowError::new_err(error.to_string())
}
