//! What the spherical harmonic expansions share.

/// `scale (l − m)! / (l + m)!`, from which harmonics of degree `l` and order `m` are normalised.
pub fn factorial_ratio(scale: f64, l: usize, m: usize) -> f64 {
    let factorial = |n: usize| (1..=n).map(|k| k as f64).product::<f64>();
    scale * factorial(l - m) / factorial(l + m)
}
