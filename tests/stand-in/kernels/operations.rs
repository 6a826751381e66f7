//! A spread of Rust's operations, compiled for both the host and the GPU, to hold the stand-in
//! driver's arithmetic to the compiler's.

/// The number of operations.
pub const COUNT: usize = 72;

/// What `core` and `std` spell differently.
pub trait Float: Sized {
    fn root(self) -> Self;
    fn fused(self, factor: Self, term: Self) -> Self;
    /// Rounded down, up, towards zero and to even.
    fn whole(self) -> [Self; 4];
}

static PRIMES: [u16; 8] = [2, 3, 5, 7, 11, 13, 17, 60_013];
static WORDS: [&[u8]; 3] = [b"range", b"beam", b"lag"];

/// Case `index` of `COUNT * operands.len().pow(2)`.
pub fn case(operands: &[u64], index: usize) -> u64 {
    let pair = index / COUNT;
    apply(index % COUNT, operands[pair % operands.len()], operands[pair / operands.len()])
}

fn double(value: f64) -> u64 {
    if value.to_bits() << 1 > f64::INFINITY.to_bits() << 1 { 1 } else { value.to_bits() }
}

fn single(value: f32) -> u64 {
    if value.to_bits() << 1 > f32::INFINITY.to_bits() << 1 { 1 } else { value.to_bits().into() }
}

fn flags<const N: usize>(values: [bool; N]) -> u64 {
    values.iter().fold(0, |bits, &value| bits * 2 + u64::from(value))
}

#[inline(never)]
fn called(values: &mut [u64; 6], index: usize, small: i8) -> (u64, u32) {
    values[index % 6] ^= small as u64;
    (values[(index / 6) % 6], values[0] as u32)
}

fn apply(operation: usize, a: u64, b: u64) -> u64 {
    let (x, y) = (f64::from_bits(a), f64::from_bits(b));
    let (p, q) = (x as f32, y as f32);
    let (i, j) = (a as i32, b as i32);
    match operation {
        0 => a.wrapping_add(b),
        1 => a.wrapping_sub(b),
        2 => a.wrapping_mul(b).wrapping_add(a),
        3 => a.checked_div(b).unwrap_or(0),
        4 => a.checked_rem(b).unwrap_or(0),
        5 => (a as i64).checked_div(b as i64).unwrap_or(0) as u64,
        6 => i.checked_rem(j).unwrap_or(0) as u64,
        7 => (i64::from(i) * i64::from(j)) as u64,
        8 => ((u128::from(a) * u128::from(b)) >> 64) as u64,
        9 => ((i128::from(a as i64) * i128::from(b as i64)) >> 64) as u64,
        10 => (i / 7) as u64 ^ u64::from(j as u32 % 10),
        11 => a.wrapping_shl(b as u32) ^ a.wrapping_shr(j as u32 >> 1),
        12 => i.wrapping_shr(b as u32) as u64,
        13 => a.rotate_left(b as u32),
        14 => (i as u32).rotate_right(b as u32).into(),
        15 => (a.leading_zeros() + 100 * b.trailing_zeros() + 10_000 * i.count_ones()).into(),
        16 => a.reverse_bits() ^ u64::from((j as u32).reverse_bits()),
        17 => a.swap_bytes(),
        18 => (a >> 13 & 0x7ff) | !b << 20,
        19 => (i << 7 >> 20) as u64,
        20 => a.min(b) ^ i.max(j) as u64,
        21 => (i.wrapping_abs() ^ j.wrapping_neg()) as u64,
        22 => (a as i8 as u64) ^ (b as i16 as u64) << 8,
        23 => (a as u16).wrapping_mul(b as u16).saturating_sub(b as u8 as u16).into(),
        24 => i.saturating_add(j) as u64,
        25 => flags([a < b, (a as i64) < b as i64, i >= j, (a as i16) > b as i16, a as u8 == b as u8]),
        26 => ((u128::from(a) << 40).wrapping_add(u128::from(b) << 50) >> 45) as u64,
        27 => ((u128::from(a) << 40).wrapping_sub(u128::from(b) << 50) >> 45) as u64,
        28 => double(x + y),
        29 => double(x - y),
        30 => double(x * y),
        31 => double(x / y),
        32 => double(1.0 / x),
        33 => double(x.root()),
        34 => double(x.fused(y, -x)),
        35 => double(x.abs().copysign(y)),
        36 => double(-x),
        // Rust leaves the sign of the lesser zero, and the fate of a signalling NaN, to the platform.
        37 => double((x + 0.0).min(y + 0.0)),
        38 => double((x + 0.0).max(y + 0.0)),
        39..=42 => double(x.whole()[operation - 39]),
        43 => flags([x < y, x <= y, x == y, x != y, x > y, x >= y, x.is_nan(), y.is_finite()]),
        44 => x.partial_cmp(&y).map_or(9, |order| order as u64),
        45 => x.total_cmp(&y) as u64,
        46 => single(p + q),
        47 => single(p * q - p),
        48 => single(p / q),
        49 => single(p.abs().copysign(f32::from_bits(b as u32))),
        50 => single((p + 0.0).max(q + 0.0)),
        51 => flags([p < q, p >= q, p != q]),
        52 => double(f64::from(p)),
        53 => x as u64,
        54 => x as i64 as u64,
        55 => x as i32 as u64,
        56 => (x as u32).into(),
        57 => x as i16 as u64 ^ u64::from(y as u8) << 20,
        58 => p as i32 as u64,
        59 => double(a as f64),
        60 => double(a as i64 as f64),
        61 => double(f64::from(i) + f64::from(b as i16)),
        62 => single(a as f32),
        63 => single(i as f32),
        64 => PRIMES[a as usize % 8].into(),
        65 => WORDS[a as usize % 3][b as usize % 3].into(),
        66 => {
            let (wide, narrow) = called(&mut [a, b, !a, !b, a ^ b, 7], a as usize, b as i8);
            wide ^ u64::from(narrow)
        }
        67 => a.to_le_bytes().iter().zip(b.to_be_bytes()).map(|(&m, n)| u64::from(m.abs_diff(n))).sum(),
        68 => (a.to_le_bytes()[b as usize % 8] as i8) as u64,
        69 => i.checked_mul(j).unwrap_or(-1) as u64,
        70 => a.saturating_mul(b),
        _ => double(if x < y { x } else { f64::from_bits(a & !0xffff_ffff | b >> 32) }),
    }
}
