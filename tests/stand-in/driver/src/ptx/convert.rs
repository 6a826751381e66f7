//! The `cvt` instruction.

use super::value::{Function, typed, with_float, with_integer};

/// The functions that, one after another, convert from `source` to `target`.
pub fn steps(modifiers: &[&str], target: &str, source: &str) -> Option<Vec<Function>> {
    let is_float = |kind: &str| kind.starts_with('f');
    Some(match (is_float(source), is_float(target), modifiers) {
        (false, false, []) => {
            vec![
                with_integer!(source, S => with_integer!(target, T => Some(typed!(|a: S| i128::from(a) as T))))?,
            ]
        }
        (false, false, ["sat"]) => vec![with_integer!(source, S => with_integer!(target, T => {
            Some(typed!(|a: S| i128::from(a).clamp(T::MIN.into(), T::MAX.into()) as T))
        }))?],
        (false, true, ["rn"]) => {
            vec![with_integer!(source, S => with_float!(target, T => Some(typed!(|a: S| a as T))))?]
        }
        (true, false, [mode] | [mode, "sat"]) => vec![to_whole(mode, source)?, to_integer(target, source)?],
        (true, true, [rest @ .., "sat"]) => {
            let clamp =
                with_float!(target, T => Some(typed!(|a: T| if a > 0.0 { a.min(1.0) } else { 0.0 })))?;
            [steps(rest, target, source)?, vec![clamp]].concat()
        }
        (true, true, _) => vec![match (source, target, modifiers) {
            ("f32", "f64", []) => typed!(|a: f32| f64::from(a)),
            ("f64", "f32", ["rn"]) => typed!(|a: f64| a as f32),
            (_, _, []) if source == target => |a, _, _| a,
            (_, _, [mode]) if source == target => to_whole(mode, source)?,
            _ => return None,
        }],
        _ => return None,
    })
}

fn to_whole(mode: &str, kind: &str) -> Option<Function> {
    with_float!(kind, T => Some(match mode {
        "rni" => typed!(|a: T| a.round_ties_even()),
        "rzi" => typed!(|a: T| a.trunc()),
        "rmi" => typed!(|a: T| a.floor()),
        "rpi" => typed!(|a: T| a.ceil()),
        _ => return None,
    }))
}

/// It saturates as `as` does. But where either type has 64 bits, NaN gives the top bit and not zero.
fn to_integer(target: &str, source: &str) -> Option<Function> {
    with_float!(source, S => with_integer!(target, T => Some(typed!(|a: S| {
        let is_wide = size_of::<S>().max(size_of::<T>()) == 8;
        if a.is_nan() && is_wide { T::rotate_right(1, 1) } else { a as T }
    }))))
}
