//! What the spherical harmonic expansions share.

/// `scale (l − m)! / (l + m)!`, from which harmonics of degree `l` and order `m` are normalised.
pub fn factorial_ratio(scale: f64, l: usize, m: usize) -> f64 {
    let factorial = |n: usize| (1..=n).map(|k| k as f64).product::<f64>();
    scale * factorial(l - m) / factorial(l + m)
}

/// The Legendre functions of `x` up to `degree`, with the Condon-Shortley sign and RST's rounding.
/// That of degree `l` and order `m` is at `l (l + 1) + m`.
pub fn associated_legendre(degree: usize, x: f64) -> Vec<f64> {
    let mut functions = vec![0.0; (degree + 1) * (degree + 1)];
    let (sine, mut sectoral) = (((1.0 - x) * (1.0 + x)).sqrt(), 1.0);
    for m in 0..=degree {
        let (mut last, mut value) = (0.0, sectoral);
        for l in m..=degree {
            functions[l * (l + 1) + m] = value;
            (last, value) =
                (value, (x * (2 * l + 1) as f64 * value - (l + m) as f64 * last) / (l + 1 - m) as f64);
        }
        sectoral = -sectoral * (2 * m + 1) as f64 * sine;
    }
    functions
}
