//! A map's normal equations, summed ring by ring.
//!
//! Vectors lie on a few dozen rings of latitude, and those of one ring share their Legendre functions. With `S` for a
//! function's slope and `V` for `m` times its value, a vector at longitude `φ` gains `g = (a S + i b V) exp(i m φ)`: the
//! real part from the cosine term, and the imaginary part from the sine term. So the sum over a ring of `g g'`, or of
//! `g` times the conjugate of `g'`, needs only the sums of `a²`, `a b` and `b²` times `exp(i k φ)`. At order 8 that is
//! about a hundred products for each vector, where the matrix's rows would take 3,400.
//!
//! Each lane holds a ring.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use superdarn_kernels::harmonics::{Component, cosine_term, legendre, terms};
use superdarn_kernels::lanes::{Isa, Lanes, MAX_WIDTH, Task};
use superdarn_kernels::phasor::times;

/// With fewer components than this for each ring, the matrix's own product is the quicker.
const LEAST_PER_RING: usize = 4;

/// Room for this many spares most rings their growing.
const USUAL_PER_RING: usize = 64;

/// A real and an imaginary part.
type Complex<L> = [L; 2];

/// Components by their latitude.
pub struct Rings<'a> {
    order: usize,
    components: &'a [Component],
    /// The indices of each ring's. The longest come first, so that the rings of one vector are of like length.
    rings: Vec<Vec<u32>>,
}

impl<'a> Rings<'a> {
    /// The rings, if the components lie on few enough.
    pub fn of(order: usize, components: &'a [Component]) -> Option<Self> {
        let (mut rings, mut first) = (FxHashMap::<u64, Vec<u32>>::default(), 0);
        for run in components.chunk_by(|a, b| a.cos_colatitude == b.cos_colatitude) {
            let ring = rings
                .entry(run[0].cos_colatitude.to_bits())
                .or_insert_with(|| Vec::with_capacity(USUAL_PER_RING));
            ring.extend(first..first + run.len() as u32);
            first += run.len() as u32;
        }
        let mut rings = Vec::from_iter(rings.into_values());
        rings.sort_unstable_by_key(|ring| (Reverse(ring.len()), ring[0]));
        (components.len() >= LEAST_PER_RING * rings.len()).then_some(Self { order, components, rings })
    }

    /// The symmetric matrix's lower triangle, column by column, with the measurements as its last row and column.
    /// Their own square is left at zero.
    pub fn normal_equations(&self, isa: Isa) -> Vec<f64> {
        isa.run(Normal(self))
    }

    /// Each measurement less what the estimates make of it.
    pub fn residuals(&self, estimates: &[f64], isa: Isa) -> Vec<f64> {
        isa.run(Residuals { rings: self, estimates })
    }

    /// The component of this index in each of some `rings`, or zeros where a ring has none.
    #[inline(always)]
    fn load<L: Lanes>(&self, rings: &[Vec<u32>], index: usize) -> Loaded<L> {
        let absent = Component::default();
        let mut lanes = [&absent; MAX_WIDTH];
        for (lane, ring) in lanes.iter_mut().zip(rings) {
            *lane = ring.get(index).map_or(&absent, |&at| &self.components[at as usize]);
        }
        Loaded {
            cos_colatitude: L::from_fn(|lane| lanes[lane].cos_colatitude),
            a: L::from_fn(|lane| lanes[lane].per_colatitude_slope),
            b: L::from_fn(|lane| lanes[lane].per_lon_slope),
            turn: [L::from_fn(|lane| lanes[lane].cos_lon), L::from_fn(|lane| lanes[lane].sin_lon)],
            measured: L::from_fn(|lane| lanes[lane].measured),
        }
    }
}

/// A component in each lane.
struct Loaded<L> {
    cos_colatitude: L,
    a: L,
    b: L,
    /// `exp(i φ)`.
    turn: Complex<L>,
    measured: L,
}

struct Residuals<'a> {
    rings: &'a Rings<'a>,
    estimates: &'a [f64],
}

impl Task for Residuals<'_> {
    type Output = Vec<f64>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Vec<f64> {
        let (Self { rings: all, estimates }, zero) = (self, L::zero());
        let mut residuals = vec![0.0; all.components.len()];
        for rings in all.rings.chunks(L::WIDTH) {
            // For each order, the sums over the degrees of `S` and of `V`, times the cosine's estimate and the sine's.
            let mut amplitudes = vec![[[zero; 2]; 2]; all.order + 1];
            legendre(
                all.order,
                all.load::<L>(rings, 0).cos_colatitude,
                #[inline(always)]
                |l, m, value, slope| {
                    let sine = if m == 0 { 0.0 } else { estimates[cosine_term(l, m) + 1] };
                    let parts = [L::splat(estimates[cosine_term(l, m)]), L::splat(sine)];
                    add_waves(&mut amplitudes[m], [slope, value * m as f64], parts);
                },
            );
            for index in 0..rings[0].len() {
                let Loaded { a, b, turn, measured, .. } = all.load::<L>(rings, index);
                let (mut wave, mut by_a, mut by_b) = ([L::splat(1.0), zero], zero, zero);
                for &[[slope_cos, slope_sin], [value_cos, value_sin]] in &amplitudes {
                    by_a = by_a + slope_cos.mul_add(wave[0], slope_sin * wave[1]);
                    by_b = by_b + value_cos.neg_mul_add(wave[1], value_sin * wave[0]);
                    wave = times(wave, turn);
                }
                let missed = measured - a.mul_add(by_a, b * by_b);
                for (lane, ring) in rings.iter().enumerate().take_while(|(_, ring)| index < ring.len()) {
                    residuals[ring[index] as usize] = missed.lane(lane);
                }
            }
        }
        residuals
    }
}

/// Sums over a ring's components of some numbers times `exp(i k φ)`, for one `k`.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Moments<L> {
    /// Of `a²`, `a b` and `b²`.
    gains: [Complex<L>; 3],
    /// Of `a` and `b`, each times the measurement.
    measured: [Complex<L>; 2],
}

/// What a component in each lane adds to the [`Moments`], for each `k` in turn.
struct Terms<L> {
    gains: [L; 3],
    measured: [L; 2],
    /// `exp(i k φ)`.
    wave: Complex<L>,
    turn: Complex<L>,
}

impl<L: Lanes> Terms<L> {
    #[inline(always)]
    fn of(Loaded { a, b, turn, measured, .. }: Loaded<L>) -> Self {
        Self {
            gains: [a * a, a * b, b * b],
            measured: [a * measured, b * measured],
            wave: [L::splat(1.0), L::zero()],
            turn,
        }
    }
}

/// `S` and `V` for one degree and order.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Function<L>([L; 2]);

/// What is known of a vector's worth of rings.
struct Summary<L> {
    /// By `k`, up to twice the order.
    moments: Vec<Moments<L>>,
    /// At the places of the cosine terms.
    functions: Vec<Function<L>>,
}

struct Normal<'a>(&'a Rings<'a>);

impl Task for Normal<'_> {
    type Output = Vec<f64>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Vec<f64> {
        let (Self(all), mut summaries) = (self, Vec::new());
        for rings in all.rings.chunks(L::WIDTH) {
            summaries.push(Summary::<L>::of(all, rings));
        }
        let (size, mut factors) = (terms(all.order) + 1, Vec::new());
        let mut normal = vec![0.0; size * size];
        for m in 0..=all.order {
            for other_m in 0..=m {
                for other in (other_m..=all.order).map(|l| cosine_term(l, other_m)) {
                    factors.clear();
                    for summary in &summaries {
                        factors.push(summary.factors(m, other_m, other));
                    }
                    // Within one order, the entries above the diagonal would be the same again.
                    for term in (m..=all.order)
                        .map(|l| cosine_term(l, m))
                        .filter(|&term| m > other_m || term >= other)
                    {
                        enter(
                            &mut normal,
                            size,
                            [(term, m), (other, other_m)],
                            sum(&summaries, &factors, term),
                        );
                    }
                }
            }
            factors.clear();
            for summary in &summaries {
                factors.push(summary.factors_of_measurements(m));
            }
            for term in (m..=all.order).map(|l| cosine_term(l, m)) {
                enter(&mut normal, size, [(term, m), (size - 1, 0)], sum(&summaries, &factors, term));
            }
        }
        normal
    }
}

/// Puts the sums of two cosine terms, each given with its order, and of their sines in the lower triangle.
#[inline(always)]
fn enter(
    normal: &mut [f64],
    size: usize,
    [(term, m), (other, other_m)]: [(usize, usize); 2],
    sums: [[f64; 2]; 2],
) {
    for (part, other_part) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        // A term of order zero has no sine.
        if part <= m && other_part <= other_m {
            let (row, column) = (term + part, other + other_part);
            normal[row.min(column) * size + row.max(column)] = sums[part][other_part];
        }
    }
}

/// What `S` and `V` are multiplied by in a cosine term's row and in a sine term's, for two neighbouring columns.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Factors<L>([[[L; 2]; 2]; 2]);

/// The entries of two rows and two columns, summed over all the rings.
#[inline(always)]
fn sum<L: Lanes>(summaries: &[Summary<L>], factors: &[Factors<L>], term: usize) -> [[f64; 2]; 2] {
    let mut sums = [L::zero(); 4];
    for (summary, Factors(factors)) in summaries.iter().zip(factors) {
        let Function([slope, value]) = summary.functions[term];
        for (sum, &[by_slope, by_value]) in sums.iter_mut().zip(factors.as_flattened()) {
            *sum = value.mul_add(by_value, slope.mul_add(by_slope, *sum));
        }
    }
    let mut totals = [[0.0; 2]; 2];
    for (total, sum) in totals.as_flattened_mut().iter_mut().zip(&sums) {
        *total = sum.total();
    }
    totals
}

impl<L: Lanes> Summary<L> {
    #[inline(always)]
    fn of(all: &Rings<'_>, rings: &[Vec<u32>]) -> Self {
        let (zero, order) = (L::zero(), all.order);
        let mut moments = vec![Moments { gains: [[zero; 2]; 3], measured: [[zero; 2]; 2] }; 2 * order + 1];
        // Two components at a time halve the moments' journeys to and from memory.
        for index in (0..rings[0].len()).step_by(2) {
            let mut both =
                [Terms::of(all.load::<L>(rings, index)), Terms::of(all.load::<L>(rings, index + 1))];
            for (k, moments) in moments.iter_mut().enumerate() {
                for Terms { gains, wave, .. } in &both {
                    add_waves(&mut moments.gains, *gains, *wave);
                }
                if k <= order {
                    for Terms { measured, wave, .. } in &both {
                        add_waves(&mut moments.measured, *measured, *wave);
                    }
                }
                for Terms { wave, turn, .. } in &mut both {
                    *wave = times(*wave, *turn);
                }
            }
        }
        let mut functions = vec![Function([zero; 2]); terms(order)];
        legendre(
            order,
            all.load::<L>(rings, 0).cos_colatitude,
            #[inline(always)]
            |l, m, value, slope| functions[cosine_term(l, m)] = Function([slope, value * m as f64]),
        );
        Self { moments, functions }
    }

    /// For the rows of order `m`, and the columns of the `other` term, whose order is no higher.
    #[inline(always)]
    fn factors(&self, m: usize, other_m: usize, other: usize) -> Factors<L> {
        let Function([slope, value]) = self.functions[other];
        // Half the sums of `g g'`, and of `g` times the conjugate of `g'`.
        let direct = products(&self.moments[m + other_m].gains, slope * 0.5, value * 0.5);
        let conjugate = products(&self.moments[m - other_m].gains, slope * 0.5, value * -0.5);
        let mut factors = [[[L::zero(); 2]; 2]; 2];
        for part in 0..2 {
            let ([direct_re, direct_im], [conjugate_re, conjugate_im]) = (direct[part], conjugate[part]);
            factors[0][0][part] = direct_re + conjugate_re;
            factors[0][1][part] = direct_im - conjugate_im;
            factors[1][0][part] = direct_im + conjugate_im;
            factors[1][1][part] = conjugate_re - direct_re;
        }
        Factors(factors)
    }

    /// For the rows of order `m`, and the measurements as the first column.
    #[inline(always)]
    fn factors_of_measurements(&self, m: usize) -> Factors<L> {
        let ([[a_re, a_im], [b_re, b_im]], none) = (self.moments[m].measured, [L::zero(); 2]);
        Factors([[[a_re, -b_im], none], [[a_im, b_re], none]])
    }
}

/// What `S` and `V` are multiplied by in the sum of `(a S + i b V) (a slope + i b value) exp(i k φ)`.
#[inline(always)]
fn products<L: Lanes>(&[aa, ab, bb]: &[Complex<L>; 3], slope: L, value: L) -> [Complex<L>; 2] {
    [
        [aa[0] * slope - ab[1] * value, aa[1] * slope + ab[0] * value],
        [-(ab[1] * slope) - bb[0] * value, ab[0] * slope - bb[1] * value],
    ]
}

#[inline(always)]
fn add_waves<L: Lanes, const N: usize>(sums: &mut [Complex<L>; N], sizes: [L; N], [cos, sin]: Complex<L>) {
    for ([re, im], size) in sums.iter_mut().zip(sizes) {
        (*re, *im) = (size.mul_add(cos, *re), size.mul_add(sin, *im));
    }
}

#[cfg(test)]
mod tests {
    use superdarn_kernels::harmonics::design_row;

    use super::*;

    fn scattered(count: usize, rings: usize) -> Vec<Component> {
        let component = |n: usize| {
            let number = |salt: f64| (n as f64 * salt).sin();
            let (sin_lon, cos_lon) = (7.0 * number(1.1)).sin_cos();
            Component {
                cos_colatitude: ((n * n % rings) as f64 + 0.3).cos(),
                cos_lon,
                sin_lon,
                per_lon_slope: number(2.3),
                per_colatitude_slope: number(3.7),
                measured: number(5.1),
            }
        };
        (0..count).map(component).collect()
    }

    #[test]
    fn the_sums_are_those_of_the_matrixs_rows() {
        for (order, isa) in
            [0, 1, 4, 9].into_iter().flat_map(|order| Isa::available().map(move |isa| (order, isa)))
        {
            let (components, size) = (scattered(200, 37), terms(order) + 1);
            let (mut expected, mut row) = (vec![0.0; size * size], vec![0.0; size]);
            for &component in &components {
                design_row(order, &[component], |column, gain| row[column] = gain);
                expected.iter_mut().enumerate().for_each(|(at, sum)| *sum += row[at / size] * row[at % size]);
            }
            let found = Rings::of(order, &components).unwrap().normal_equations(isa);
            let length = |column: usize| expected[column * (size + 1)].sqrt();
            for at in (0..size * size - 1).filter(|at| at % size >= at / size) {
                let allowed = 1e-13 * length(at / size) * length(at % size);
                assert!((found[at] - expected[at]).abs() <= allowed, "{isa}, order {order}, entry {at}");
            }
        }
    }

    #[test]
    fn the_residuals_are_those_of_the_matrixs_rows() {
        let components = scattered(200, 37);
        let estimates = Vec::from_iter((0..terms(4)).map(|term| (term as f64).cos()));
        for isa in Isa::available() {
            let residuals = Rings::of(4, &components).unwrap().residuals(&estimates, isa);
            for (&component, found) in components.iter().zip(residuals) {
                let mut expected = 0.0;
                design_row(4, &[component], |term, gain: f64| {
                    expected -= gain * estimates.get(term).unwrap_or(&-1.0)
                });
                assert!((found - expected).abs() < 1e-10, "{isa}: {found}, {expected}");
            }
        }
    }

    #[test]
    fn components_at_latitudes_of_their_own_are_left_to_the_matrix() {
        assert!(Rings::of(4, &scattered(200, usize::MAX)).is_none());
    }
}
