//! One address space for all of PTX's state spaces. An address is a region's number and an offset,
//! so each access is checked against the block that its pointer came from.

use crate::error::{Code, Result};

/// What fresh memory holds: a huge index, and as a float, enough to ruin any sum.
pub const POISON: u8 = 0xfe;

const OFFSET_BITS: u32 = 36;
/// How many regions each GPU's allocations are numbered apart, so that a foreign address faults.
const REGIONS_PER_GPU: usize = 1 << 24;

/// The regions that a launch fills. Region 0 stays empty, for null pointers.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Local = 1,
    Shared,
    Parameters,
    Globals,
}

const SPACES: usize = Space::Globals as usize + 1;

impl Space {
    pub fn address(self, offset: usize) -> u64 {
        (self as u64) << OFFSET_BITS | offset as u64
    }
}

/// Whether an address is in device memory, and not in a stack, shared memory, a parameter or a constant.
pub fn is_allocated(address: u64) -> bool {
    (address >> OFFSET_BITS) as usize >= SPACES
}

pub struct Memory {
    /// The spaces, and then the allocations. A freed one is empty, and its number is not reused.
    regions: Vec<Vec<u8>>,
    /// What is added to an allocation's index to give its number.
    first_number: usize,
    /// The index of the first allocation that has not been poisoned.
    first_fresh: usize,
}

impl Memory {
    pub fn new(gpu: usize) -> Self {
        Self { regions: vec![Vec::new(); SPACES], first_number: gpu * REGIONS_PER_GPU, first_fresh: SPACES }
    }

    pub fn allocate(&mut self, bytes: usize) -> u64 {
        self.regions.push(vec![0; bytes]);
        ((self.first_number + self.regions.len() - 1) as u64) << OFFSET_BITS
    }

    /// Fills the latest allocations with [`POISON`]. It is put off as the GPU's work is, since a real allocation does
    /// not cost the host so much.
    pub fn poison_fresh(&mut self) {
        self.regions[self.first_fresh..].iter_mut().for_each(|region| region.fill(POISON));
        self.first_fresh = self.regions.len();
    }

    /// Returns the size of the block.
    pub fn free(&mut self, address: u64) -> Result<usize> {
        match self.locate(address) {
            (Some(block), 0) if !block.is_empty() => Ok(std::mem::take(block).len()),
            _ => Err(Code::INVALID_VALUE.because(format!("{address:#x} is not an allocation"))),
        }
    }

    pub(super) fn space(&mut self, space: Space) -> &mut Vec<u8> {
        &mut self.regions[space as usize]
    }

    #[inline(always)]
    fn locate(&mut self, address: u64) -> (Option<&mut Vec<u8>>, usize) {
        let number = (address >> OFFSET_BITS) as usize;
        let index = if number < SPACES { number } else { number.wrapping_sub(self.first_number) };
        (self.regions.get_mut(index), (address & ((1 << OFFSET_BITS) - 1)) as usize)
    }

    #[inline(always)]
    pub fn bytes(&mut self, address: u64, bytes: usize) -> Result<&mut [u8]> {
        let (region, offset) = self.locate(address);
        region.and_then(|region| region.get_mut(offset..offset + bytes)).ok_or_else(|| stray(address, bytes))
    }
}

#[cold]
fn stray(address: u64, bytes: usize) -> Code {
    Code::ILLEGAL_ADDRESS.because(format!("{bytes} bytes at {address:#x} are out of bounds"))
}
