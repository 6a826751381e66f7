//! Runs a program: block after block, and each thread in turn as far as its next barrier.

use std::mem;

use super::memory::{Memory, POISON, Space};
use super::program::{Operation, Place, Program, SPECIAL_REGISTERS};
use crate::error::{Code, Result};

pub struct Launch {
    pub blocks: u32,
    pub threads: u32,
    pub shared_bytes: u32,
    pub parameters: Vec<u8>,
}

struct Thread {
    slots: Vec<u64>,
    local: Vec<u8>,
    next: usize,
    returns: Vec<usize>,
}

#[derive(PartialEq)]
enum Stop {
    Finished,
    AtBarrier,
}

pub fn run(program: &mut Program, launch: &Launch, memory: &mut Memory) -> Result<()> {
    memory.space(Space::Parameters).clone_from(&launch.parameters);
    mem::swap(memory.space(Space::Globals), &mut program.globals);
    let mut spare = Vec::new();
    let outcome = (0..launch.blocks).try_for_each(|block| {
        let fault = |code: Code| code.because(format!("`{}` failed in block {block}", program.name));
        run_block(program, launch, block, memory, &mut spare).map_err(fault)
    });
    mem::swap(memory.space(Space::Globals), &mut program.globals);
    outcome
}

/// Finished threads go to `spare`, so that a kernel without barriers needs only one.
fn run_block(
    program: &Program,
    launch: &Launch,
    block: u32,
    memory: &mut Memory,
    spare: &mut Vec<Thread>,
) -> Result<()> {
    *memory.space(Space::Shared) = vec![POISON; program.static_shared_bytes + launch.shared_bytes as usize];
    let mut waiting = Vec::new();
    for index in 0..launch.threads {
        let mut thread = spare.pop().unwrap_or_else(|| Thread::new(program));
        thread.restart([index, launch.threads, block, launch.blocks, launch.shared_bytes]);
        if thread.resume(program, memory)? == Stop::AtBarrier { &mut waiting } else { &mut *spare }
            .push(thread);
    }
    while let Some(first) = waiting.first() {
        let is_with_first = |thread: &Thread| (thread.next, &thread.returns) == (first.next, &first.returns);
        if waiting.len() != launch.threads as usize || !waiting.iter().all(is_with_first) {
            return Err(Code::LAUNCH_FAILED.because("the threads of a block did not meet at one barrier"));
        }
        // The order alternates, so that a missing barrier shows whichever way the data flow.
        for mut thread in mem::take(&mut waiting).into_iter().rev() {
            if thread.resume(program, memory)? == Stop::AtBarrier { &mut waiting } else { &mut *spare }
                .push(thread);
        }
    }
    Ok(())
}

impl Thread {
    fn new(program: &Program) -> Self {
        Self {
            slots: program.slots.clone(),
            local: vec![0; program.local_bytes],
            next: 0,
            returns: Vec::new(),
        }
    }

    fn restart(&mut self, special: [u32; SPECIAL_REGISTERS.len()]) {
        self.slots[..special.len()].copy_from_slice(&special.map(u64::from));
        self.local.fill(POISON);
        self.next = 0;
        self.returns.clear();
    }

    fn resume(&mut self, program: &Program, memory: &mut Memory) -> Result<Stop> {
        mem::swap(memory.space(Space::Local), &mut self.local);
        let stop = self.execute(program, memory);
        mem::swap(memory.space(Space::Local), &mut self.local);
        stop
    }

    fn execute(&mut self, program: &Program, memory: &mut Memory) -> Result<Stop> {
        let (operations, slots, mut next) = (&program.operations[..], &mut self.slots[..], self.next);
        let target = |label: u32| program.labels[label as usize] as usize;
        loop {
            next += 1;
            match operations[next - 1] {
                Operation::Compute { function, to, from: [a, b, c] } => {
                    slots[to as usize] = function(slots[a as usize], slots[b as usize], slots[c as usize]);
                }
                Operation::Load { to, place, is_signed } => {
                    let value = load(access(memory, slots, place)?);
                    let unused = 64 - 8 * u32::from(place.bytes);
                    slots[to as usize] =
                        if is_signed { ((value << unused) as i64 >> unused) as u64 } else { value };
                }
                Operation::Store { from, place } => {
                    store(access(memory, slots, place)?, slots[from as usize])
                }
                Operation::Pass { to, from, bytes } => {
                    let value = memory.bytes(from, bytes as usize)?.to_vec();
                    memory.bytes(to, value.len())?.copy_from_slice(&value);
                }
                Operation::Jump(label) => next = target(label),
                Operation::JumpIf { predicate, is, label } => {
                    if (slots[predicate as usize] & 1 == 1) == is {
                        next = target(label);
                    }
                }
                Operation::JumpIndexed { index, table } => {
                    let label = program.tables[table as usize].get(slots[index as usize] as u32 as usize);
                    next =
                        target(*label.ok_or_else(|| Code::LAUNCH_FAILED.because("a branch left its table"))?);
                }
                Operation::Call(label) => {
                    if self.returns.contains(&next) {
                        return Err(Code::LAUNCH_FAILED.because("recursion is not supported"));
                    }
                    self.returns.push(mem::replace(&mut next, target(label)));
                }
                Operation::Return => match self.returns.pop() {
                    Some(caller) => next = caller,
                    None => return Ok(Stop::Finished),
                },
                Operation::Exit => return Ok(Stop::Finished),
                Operation::Barrier => {
                    self.next = next;
                    return Ok(Stop::AtBarrier);
                }
                Operation::Trap => {
                    return Err(Code::LAUNCH_FAILED.because(format!("thread {} trapped", slots[0])));
                }
            }
        }
    }
}

#[inline(always)]
fn access<'a>(memory: &'a mut Memory, slots: &[u64], place: Place) -> Result<&'a mut [u8]> {
    let address = slots[place.base as usize].wrapping_add_signed(place.offset.into());
    if address & (u64::from(place.alignment) - 1) != 0 {
        return Err(Code::MISALIGNED_ADDRESS);
    }
    memory.bytes(address, place.bytes.into())
}

// The common sizes are spelled out, since a copy of unknown length is a call.
#[inline(always)]
fn load(bytes: &[u8]) -> u64 {
    match *bytes {
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)),
    }
}

#[inline(always)]
fn store(bytes: &mut [u8], value: u64) {
    match bytes.len() {
        8 => bytes.copy_from_slice(&value.to_le_bytes()),
        4 => bytes.copy_from_slice(&value.to_le_bytes()[..4]),
        len => bytes.copy_from_slice(&value.to_le_bytes()[..len]),
    }
}
