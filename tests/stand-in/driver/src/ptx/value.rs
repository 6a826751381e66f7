//! How PTX's types sit in 64-bit slots.

/// An operation on up to three slots' bits.
pub type Function = fn(u64, u64, u64) -> u64;

/// The size of a type such as `u32`.
pub fn type_bytes(kind: &str) -> Option<usize> {
    let bits = kind.strip_prefix(['b', 'u', 's', 'f'])?.parse().ok()?;
    [8, 16, 32, 64].contains(&bits).then_some(bits / 8)
}

/// A value is read from a slot's low bits, and written extended as its type is.
pub trait Value {
    fn get(bits: u64) -> Self;
    fn put(self) -> u64;
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn get(bits: u64) -> Self {
                bits as Self
            }

            fn put(self) -> u64 {
                self as u64
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, i8, i16, i32, i64);

impl Value for bool {
    fn get(bits: u64) -> Self {
        bits & 1 == 1
    }

    fn put(self) -> u64 {
        self.into()
    }
}

// A computed NaN gets other bits than a CPU gives it, so a kernel that stores one as it is fails.
impl Value for f32 {
    fn get(bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }

    fn put(self) -> u64 {
        if self.is_nan() { u64::from(u32::MAX >> 1) } else { self.to_bits().into() }
    }
}

impl Value for f64 {
    fn get(bits: u64) -> Self {
        Self::from_bits(bits)
    }

    fn put(self) -> u64 {
        if self.is_nan() { u64::MAX >> 1 } else { self.to_bits() }
    }
}

/// Makes a [`Function`] of a closure whose arguments have [`Value`] types.
macro_rules! typed {
    (|$a:ident: $A:ty| $body:expr) => {
        typed!(|$a: $A, _b: u64, _c: u64| $body)
    };
    (|$a:ident: $A:ty, $b:ident: $B:ty| $body:expr) => {
        typed!(|$a: $A, $b: $B, _c: u64| $body)
    };
    (|$a:ident: $A:ty, $b:ident: $B:ty, $c:ident: $C:ty| $body:expr) => {{
        use $crate::ptx::value::{Function, Value};
        let function: Function = |a, b, c| {
            let ($a, $b, $c) = (<$A>::get(a), <$B>::get(b), <$C>::get(c));
            Value::put($body)
        };
        function
    }};
}

/// Evaluates an `Option` with `$T` as the Rust type of an integer `$kind`; `None` for other kinds.
macro_rules! with_integer {
    ($kind:expr, $T:ident => $body:expr) => {
        $crate::ptx::value::with_type!($kind, $T => $body;
            "u8" | "b8" => u8, "u16" | "b16" => u16, "u32" | "b32" => u32, "u64" | "b64" => u64,
            "s8" => i8, "s16" => i16, "s32" => i32, "s64" => i64)
    };
}

/// As `with_integer`, for floats.
macro_rules! with_float {
    ($kind:expr, $T:ident => $body:expr) => {
        $crate::ptx::value::with_type!($kind, $T => $body; "f32" => f32, "f64" => f64)
    };
}

macro_rules! with_type {
    ($kind:expr, $T:ident => $body:expr; $($names:pat => $type:ty),*) => {
        match $kind {
            $($names => {
                type $T = $type;
                $body
            })*
            _ => None,
        }
    };
}

pub(super) use {typed, with_float, with_integer, with_type};
