//! Putting the echoes of a group of gates in order. Those with equal keys keep theirs.

use super::median::{FIELDS, GROUP, Slot, Values};
use crate::lanes::Singles;

/// The most echoes for which [`by_keys`] is the quicker. An ordinary scan gives a gate up to 27.
pub const MAX_KEYED: usize = 256;
/// The keys that are put in their places at once.
const AT_ONCE: usize = 4;

/// A whole number for each gate, in the order of [`Column::of`].
type Keys = [i32; GROUP];

/// A slot's part in the sorting.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Order {
    keys: Keys,
    /// For merging, which echo comes here, and room to move that.
    source: u32,
    spare: u32,
}

/// Sorts all the columns at once, without branches. Returns a bit for each column, set if that failed.
///
/// A key is a value's leading bits followed by its slot's number. So this fails where there is a NaN, or where two
/// values differ only in their last few bits and are out of order.
#[inline(always)]
pub fn by_keys<S: Singles>(slots: &mut [Slot], sorts_each_field: bool) -> u32 {
    if slots.len() > MAX_KEYED {
        return !0;
    }
    if !sorts_each_field {
        // Four values are copied in one instruction and three are not. The next gate overwrites the fourth.
        return by_field::<S, 0, 4>(slots);
    }
    by_field::<S, 0, 1>(slots) | by_field::<S, 1, 1>(slots) | by_field::<S, 2, 1>(slots)
}

/// Sorts `VALUES` values of each gate, from its `FIELD` on, by that field.
#[inline(always)]
fn by_field<S: Singles, const FIELD: usize, const VALUES: usize>(slots: &mut [Slot]) -> u32 {
    let column = Column::new(FIELD);
    let number_bits = slots.len().next_power_of_two() as i32 - 1;
    for (number, slot) in (0..).zip(&mut *slots) {
        for (key, value) in slot.order.keys.iter_mut().zip(column.of(&slot.values)) {
            // Whole numbers that are in the values' order, with the same for both zeros.
            let size = value.to_bits() as i32 & i32::MAX;
            *key = if value.is_sign_negative() { -size } else { size } & !number_bits | number;
        }
    }
    sort_keys(slots);
    for index in 0..slots.len() {
        let keys = slots[index].order.keys;
        for gate in 0..GROUP {
            let (first, mut values) = (FIELDS * gate + FIELD, [0.0; VALUES]);
            let source = (keys[first % GROUP] & number_bits) as usize;
            values.copy_from_slice(&slots[source].values[first..][..VALUES]);
            slots[index].sorted[first..][..VALUES].copy_from_slice(&values);
        }
    }
    let in_order = ascending::<S>(slots);
    (0..GROUP).fold(0, |unsorted, gate| unsorted | (!in_order >> (FIELDS * gate + FIELD) & 1) << gate)
}

/// A bit for each of the sorted values, which is set if it never falls from slot to slot, and is never NaN.
#[inline(always)]
fn ascending<S: Singles>(slots: &[Slot]) -> u32 {
    let mut last = [S::splat(f32::NEG_INFINITY); FIELDS * GROUP];
    let mut bits = [!0; FIELDS * GROUP];
    let vectors = (FIELDS * GROUP).div_ceil(S::WIDTH);
    for slot in slots {
        for vector in 0..vectors {
            let values = S::load(&slot.sorted[vector * S::WIDTH..]);
            bits[vector] &= core::mem::replace(&mut last[vector], values).bits_at_most(values);
        }
    }
    (0..vectors).fold(0, |all, vector| all | bits[vector] << (vector * S::WIDTH))
}

/// Picks one field out of a slot's values, without moving any to another lane.
struct Column([[u32; GROUP]; FIELDS]);

impl Column {
    #[inline(always)]
    fn new(field: usize) -> Self {
        let mut masks = [[0; GROUP]; FIELDS];
        masks.as_flattened_mut().iter_mut().skip(field).step_by(FIELDS).for_each(|mask| *mask = !0);
        Self(masks)
    }

    /// That field of each gate. The value at index `i` comes out at `i % GROUP`.
    #[inline(always)]
    fn of(&self, values: &Values) -> [f32; GROUP] {
        // If the compiler knew the masks it would load the values one by one, or give each lane a slot in place
        // of a gate. Either is several times slower.
        #[cfg(not(target_arch = "nvptx64"))]
        core::hint::black_box(self);
        let mut bits = [0; GROUP];
        for (row, masks) in self.0.iter().enumerate() {
            for (lane, bits) in bits.iter_mut().enumerate() {
                *bits |= values[row * GROUP + lane].to_bits() & masks[lane];
            }
        }
        bits.map(f32::from_bits)
    }
}

/// An insertion sort, in which new keys pass along the sorted ones and each leaves the smaller behind.
#[inline(always)]
fn sort_keys(slots: &mut [Slot]) {
    let odd = slots.len() % AT_ONCE;
    for sorted in 1..odd {
        insert::<1>(slots, sorted);
    }
    for block in 0..slots.len() / AT_ONCE {
        insert::<AT_ONCE>(slots, odd + block * AT_ONCE);
    }
}

/// Adds the next `NEW` slots' keys to those that are sorted.
#[inline(always)]
fn insert<const NEW: usize>(slots: &mut [Slot], sorted: usize) {
    let (sorted, new) = slots[..sorted + NEW].split_at_mut(sorted);
    let mut carried = [[0; GROUP]; NEW];
    for index in 0..NEW {
        carried[index] = new[index].order.keys;
    }
    for slot in sorted {
        let mut keys = slot.order.keys;
        for carried in &mut carried {
            (keys, *carried) = in_order(keys, *carried);
        }
        slot.order.keys = keys;
    }
    for index in 0..NEW {
        for later in 0..NEW {
            if later > index {
                (carried[index], carried[later]) = in_order(carried[index], carried[later]);
            }
        }
        new[index].order.keys = carried[index];
    }
}

#[inline(always)]
fn in_order(mut a: Keys, mut b: Keys) -> (Keys, Keys) {
    for gate in 0..GROUP {
        (a[gate], b[gate]) = (a[gate].min(b[gate]), a[gate].max(b[gate]));
    }
    (a, b)
}

/// Sorts the inliers among the values at `index` by those at `key`, and puts the outliers last.
///
/// A NaN counts as equal to everything, so where it ends up depends on the method. This one, merging
/// halves, is that of the `qsort` that RST gets from glibc.
#[inline(always)]
pub fn by_merging(slots: &mut [Slot], index: usize, key: usize, is_outlier: impl Fn(f32) -> bool) {
    let (mut inliers, mut first_outlier) = (0, slots.len());
    for source in 0..slots.len() {
        let place = if is_outlier(slots[source].values[index]) {
            first_outlier -= 1;
            first_outlier
        } else {
            inliers += 1;
            inliers - 1
        };
        slots[place].order.source = source as u32;
    }
    let mut levels = 0;
    while 1 << levels < inliers {
        levels += 1;
    }
    for level in (0..levels).rev() {
        for part in 0..1_usize << level {
            // The bits of `part` say which half to take at each level above this one.
            let (mut start, mut len) = (0, inliers);
            for bit in (0..level).rev() {
                (start, len) =
                    if part >> bit & 1 == 0 { (start, len / 2) } else { (start + len / 2, len - len / 2) };
            }
            merge(slots, [start, start + len / 2, start + len], key);
        }
    }
    for place in 0..slots.len() {
        slots[place].sorted[index] = slots[slots[place].order.source as usize].values[index];
    }
}

#[inline(always)]
fn merge(slots: &mut [Slot], [start, middle, end]: [usize; 3], key: usize) {
    for Slot { order, .. } in &mut slots[start..middle] {
        order.spare = order.source;
    }
    let (mut left, mut right) = (start, middle);
    while left < middle {
        let (early, late) = (slots[left].order.spare, slots[right.min(end - 1)].order.source);
        let takes_late = right < end && slots[late as usize].values[key] < slots[early as usize].values[key];
        slots[left + right - middle].order.source = if takes_late { late } else { early };
        (left, right) = if takes_late { (left, right + 1) } else { (left + 1, right) };
    }
}
