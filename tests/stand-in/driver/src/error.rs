//! The driver's result codes.

use std::ffi::CStr;
use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Code>;

/// A failing `CUresult`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Code(pub u32);

macro_rules! codes {
    ($($name:ident = $number:literal, $text:literal;)*) => {
        impl Code {
            $(pub const $name: Self = Self($number);)*

            pub fn text(self) -> Option<&'static CStr> {
                match self.0 {
                    $($number => Some($text),)*
                    _ => None,
                }
            }
        }
    };
}

codes! {
    INVALID_VALUE = 1, c"invalid argument";
    OUT_OF_MEMORY = 2, c"out of memory";
    NOT_INITIALIZED = 3, c"initialization error";
    NO_DEVICE = 100, c"no CUDA-capable device is detected";
    INVALID_DEVICE = 101, c"invalid device ordinal";
    INVALID_CONTEXT = 201, c"invalid device context";
    INVALID_PTX = 218, c"a PTX JIT compilation failed";
    INVALID_HANDLE = 400, c"invalid resource handle";
    ILLEGAL_ADDRESS = 700, c"an illegal memory access was encountered";
    OUT_OF_RESOURCES = 701, c"too many resources requested for launch";
    MISALIGNED_ADDRESS = 716, c"misaligned address";
    LAUNCH_FAILED = 719, c"unspecified launch failure";
}

impl Code {
    /// Says on standard error what the code alone cannot.
    pub fn because(self, reason: impl Display) -> Self {
        eprintln!("stand-in driver: {reason}");
        self
    }
}

/// Fails with an invalid argument unless `holds`.
pub fn require(holds: bool, expectation: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Code::INVALID_VALUE.because(format!("expected {expectation}"))) }
}
