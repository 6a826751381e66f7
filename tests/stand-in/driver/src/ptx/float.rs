//! Float instructions. Only rounding to nearest is known, since nothing else gives the CPU's bits.

use std::cmp::{Ordering, max_by, min_by};

use super::value::{Function, typed, with_float};

/// The instruction whose words are `name` and then `kind`.
pub fn function(name: &[&str], kind: &str) -> Option<Function> {
    with_float!(kind, T => {
        const SIGN: u64 = 1 << (8 * size_of::<T>() - 1);
        Some(match name {
            ["add", "rn"] => typed!(|a: T, b: T| a + b),
            ["sub", "rn"] => typed!(|a: T, b: T| a - b),
            ["mul", "rn"] => typed!(|a: T, b: T| a * b),
            ["div", "rn"] => typed!(|a: T, b: T| a / b),
            ["fma" | "mad", "rn"] => typed!(|a: T, b: T, c: T| a.mul_add(b, c)),
            ["rcp", "rn"] => typed!(|a: T| a.recip()),
            ["sqrt", "rn"] => typed!(|a: T| a.sqrt()),
            ["abs"] => |a, _, _| a & !SIGN,
            ["neg"] => |a, _, _| a ^ SIGN,
            ["copysign"] => |sign, magnitude, _| sign & SIGN | magnitude & !SIGN,
            // A NaN loses to a number, and -0 is less than +0.
            ["min"] => typed!(|a: T, b: T| if a.is_nan() { b } else if b.is_nan() { a } else { min_by(a, b, T::total_cmp) }),
            ["max"] => typed!(|a: T, b: T| if a.is_nan() { b } else if b.is_nan() { a } else { max_by(a, b, T::total_cmp) }),
            ["setp", "eq"] => typed!(|a: T, b: T| a == b),
            ["setp", "ne"] => typed!(|a: T, b: T| a.partial_cmp(&b).is_some_and(Ordering::is_ne)),
            ["setp", "lt"] => typed!(|a: T, b: T| a < b),
            ["setp", "le"] => typed!(|a: T, b: T| a <= b),
            ["setp", "gt"] => typed!(|a: T, b: T| a > b),
            ["setp", "ge"] => typed!(|a: T, b: T| a >= b),
            ["setp", "equ"] => typed!(|a: T, b: T| a.partial_cmp(&b).is_none_or(Ordering::is_eq)),
            ["setp", "neu"] => typed!(|a: T, b: T| a != b),
            ["setp", "ltu"] => typed!(|a: T, b: T| a.partial_cmp(&b).is_none_or(Ordering::is_lt)),
            ["setp", "leu"] => typed!(|a: T, b: T| a.partial_cmp(&b).is_none_or(Ordering::is_le)),
            ["setp", "gtu"] => typed!(|a: T, b: T| a.partial_cmp(&b).is_none_or(Ordering::is_gt)),
            ["setp", "geu"] => typed!(|a: T, b: T| a.partial_cmp(&b).is_none_or(Ordering::is_ge)),
            ["setp", "num"] => typed!(|a: T, b: T| a.partial_cmp(&b).is_some()),
            ["setp", "nan"] => typed!(|a: T, b: T| a.partial_cmp(&b).is_none()),
            ["testp", "finite"] => typed!(|a: T| a.is_finite()),
            ["testp", "infinite"] => typed!(|a: T| a.is_infinite()),
            ["testp", "number"] => typed!(|a: T| !a.is_nan()),
            ["testp", "notanumber"] => typed!(|a: T| a.is_nan()),
            _ => return None,
        })
    })
}
