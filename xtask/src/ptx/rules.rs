//! What the PTX must not hold, if it is to load and to give the CPU's bits.

use anyhow::{Result, bail};

/// Operations whose float results are rounded.
const ROUNDED: [&str; 8] = ["add", "sub", "mul", "mad", "fma", "div", "rcp", "sqrt"];

/// Fails at the first line that breaks a rule.
pub fn check(ptx: &str) -> Result<()> {
    for (index, line) in ptx.lines().enumerate() {
        if let Some(problem) = problem(line) {
            bail!("line {}: {problem}: {}", index + 1, line.trim());
        }
    }
    Ok(())
}

fn problem(line: &str) -> Option<&'static str> {
    if line.contains(".extern .func") {
        return Some("nothing resolves this call (float `%`, libm, u128 division or slice `==`?)");
    }
    let instruction = line.split_whitespace().find(|word| !word.starts_with('@'))?;
    let (operation, modifiers) = instruction.split_once('.')?;
    let has = |any: &[&str]| modifiers.split('.').any(|modifier| any.contains(&modifier));
    if !has(&["f32", "f64"]) {
        None
    } else if has(&["approx", "full", "ftz"]) {
        Some("this is not IEEE 754 arithmetic")
    } else if ROUNDED.contains(&operation) && !has(&["rn", "rz", "rm", "rp"]) {
        Some("without a rounding mode, the driver may fuse this operation")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_operations_pass() {
        check("add.rn.f64 %a, %b, %c;\nadd.s64 %a, %b, 1;\nneg.f32 %a, %b;\n.extern .shared .b8 s[];")
            .unwrap();
    }

    #[test]
    fn a_broken_rule_names_its_line() {
        for line in [".extern .func fmod", "@%p1 mul.f64 %a, %b, %c;", "ex2.approx.f32 %a, %b;"] {
            let message = check(&format!("ret;\n\t{line}")).unwrap_err().to_string();
            assert!(message.starts_with("line 2: ") && message.ends_with(line), "{message}");
        }
    }
}
