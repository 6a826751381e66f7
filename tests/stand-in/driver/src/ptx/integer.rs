//! Integer, bit and predicate instructions.

use super::value::{Function, typed, with_integer, with_type};

/// The instruction whose words are `name` and then `kind`.
pub fn function(name: &[&str], kind: &str) -> Option<Function> {
    // A predicate is the lowest bit of its slot.
    let kind = if kind == "pred" { "b64" } else { kind };
    with_integer!(kind, T => Some(match name {
        ["add"] => typed!(|a: T, b: T| a.wrapping_add(b)),
        ["sub"] => typed!(|a: T, b: T| a.wrapping_sub(b)),
        ["mul", "lo"] => typed!(|a: T, b: T| a.wrapping_mul(b)),
        ["mul", "hi"] => typed!(|a: T, b: T| (product(a, b) >> T::BITS) as T),
        ["mul", "wide"] => typed!(|a: T, b: T| product(a, b) as u64),
        ["mad", "lo"] => typed!(|a: T, b: T, c: T| a.wrapping_mul(b).wrapping_add(c)),
        ["mad", "hi"] => typed!(|a: T, b: T, c: T| c.wrapping_add((product(a, b) >> T::BITS) as T)),
        ["mad", "wide"] => typed!(|a: T, b: T, c: u64| c.wrapping_add(product(a, b) as u64)),
        // Division by zero gives an unspecified value, and no fault.
        ["div"] => typed!(|a: T, b: T| if b == 0 { !0 } else { a.wrapping_div(b) }),
        ["rem"] => typed!(|a: T, b: T| if b == 0 { !0 } else { a.wrapping_rem(b) }),
        ["abs"] => typed!(|a: T| i128::from(a).unsigned_abs() as T),
        ["neg"] => typed!(|a: T| a.wrapping_neg()),
        ["min"] => typed!(|a: T, b: T| a.min(b)),
        ["max"] => typed!(|a: T, b: T| a.max(b)),
        ["sad"] => typed!(|a: T, b: T, c: T| a.max(b).wrapping_sub(a.min(b)).wrapping_add(c)),
        ["and"] => |a, b, _| a & b,
        ["or"] => |a, b, _| a | b,
        ["xor"] => |a, b, _| a ^ b,
        ["not"] => |a, _, _| !a,
        ["cnot"] => typed!(|a: T| a == 0),
        ["shl"] => typed!(|a: T, by: u32| a.unbounded_shl(by)),
        ["shr"] => typed!(|a: T, by: u32| a.unbounded_shr(by)),
        ["shf", "l", "wrap"] => typed!(|low: u32, high: u32, by: u32| joined(low, high) << (by % 32) >> 32),
        ["shf", "l", "clamp"] => typed!(|low: u32, high: u32, by: u32| joined(low, high) << by.min(32) >> 32),
        ["shf", "r", "wrap"] => typed!(|low: u32, high: u32, by: u32| joined(low, high) >> (by % 32)),
        ["shf", "r", "clamp"] => typed!(|low: u32, high: u32, by: u32| joined(low, high) >> by.min(32)),
        ["popc"] => typed!(|a: T| a.count_ones()),
        ["clz"] => typed!(|a: T| a.leading_zeros()),
        ["brev"] => typed!(|a: T| a.reverse_bits()),
        ["bfe"] => typed!(|a: T, start: u8, len: u8| {
            let unused = T::BITS.saturating_sub(len.into());
            if len == 0 { 0 } else { a.unbounded_shr(start.into()) << unused >> unused }
        }),
        ["prmt"] => typed!(|low: u32, high: u32, selectors: u16| permute(joined(low, high), selectors)),
        ["setp", "eq"] => typed!(|a: T, b: T| a == b),
        ["setp", "ne"] => typed!(|a: T, b: T| a != b),
        ["setp", "lt" | "lo"] => typed!(|a: T, b: T| a < b),
        ["setp", "le" | "ls"] => typed!(|a: T, b: T| a <= b),
        ["setp", "gt" | "hi"] => typed!(|a: T, b: T| a > b),
        ["setp", "ge" | "hs"] => typed!(|a: T, b: T| a >= b),
        _ => return None,
    }))
}

/// The result and the carry of `add` or `sub`, as functions of two operands and a carry.
pub fn with_carry(name: &str, kind: &str) -> Option<(Function, Function)> {
    with_type!(kind, T => Some(if name == "add" {
        (
            typed!(|a: T, b: T, carry: T| a.wrapping_add(b).wrapping_add(carry)),
            typed!(|a: T, b: T, carry: T| a.checked_add(b).and_then(|sum| sum.checked_add(carry)).is_none()),
        )
    } else {
        (
            typed!(|a: T, b: T, borrow: T| a.wrapping_sub(b).wrapping_sub(borrow)),
            typed!(|a: T, b: T, borrow: T| a.checked_sub(b).and_then(|rest| rest.checked_sub(borrow)).is_none()),
        )
    }); "u32" | "s32" => u32, "u64" | "s64" => u64)
}

/// `bfi`, with the field's start in the lowest byte of `span` and its length in the next.
pub fn insert_field(field: u64, base: u64, span: u64) -> u64 {
    let (start, len) = (span as u32 & 0xff, span as u32 >> 8);
    let mask = (!u64::MAX.unbounded_shl(len)).unbounded_shl(start);
    base & !mask | field.unbounded_shl(start) & mask
}

fn product<T: Into<i128>>(a: T, b: T) -> i128 {
    a.into().wrapping_mul(b.into())
}

fn joined(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// Each nibble selects a byte, or with its top bit set, that byte's sign.
fn permute(bytes: u64, selectors: u16) -> u32 {
    u32::from_le_bytes([0, 4, 8, 12].map(|shift| {
        let selector = selectors >> shift;
        let byte = bytes.to_le_bytes()[usize::from(selector & 7)];
        if selector & 8 == 0 { byte } else { (byte as i8 >> 7) as u8 }
    }))
}
