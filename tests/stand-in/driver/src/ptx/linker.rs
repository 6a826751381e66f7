//! Gives every name a slot, an address or a label, and walks the bodies that an entry point reaches.

use std::collections::HashMap;

use super::Result;
use super::memory::{POISON, Space};
use super::program::{Label, Operation, Program, SPECIAL_REGISTERS, Slot};
use super::syntax::{self, Module, Routine, Tokens, Variable, list, number, until};

const UNPLACED: u32 = u32::MAX;
const DYNAMIC_SHARED_ALIGNMENT: usize = 16;

/// Decodes the entry point called `name`.
pub fn link(text: &str, name: &str) -> Result<Program> {
    let tokens = syntax::tokens(text);
    let module = Module::parse(&tokens)?;
    let entry = module.routines.get_key_value(name).filter(|(_, routine)| routine.is_entry);
    let (name, _) = entry.ok_or_else(|| format!("no entry point `{name}`"))?;
    let mut linker = Linker::new(&module, name);
    linker.place_globals()?;
    linker.callee(name)?;
    while let Some(name) = linker.unlinked.pop() {
        linker.routine(name).map_err(|problem| format!("in `{name}`: {problem}"))?;
    }
    Ok(linker.finish())
}

/// Memory that has a name.
#[derive(Clone, Copy)]
pub struct Storage {
    pub address: u64,
    pub bytes: usize,
}

/// How a function is called.
#[derive(Clone)]
pub struct Callee {
    pub start: Label,
    pub results: Vec<Storage>,
    pub parameters: Vec<Storage>,
}

#[derive(Clone, Copy)]
enum Symbol {
    Register(Slot),
    Memory(Storage),
    /// Memory whose address is known only once all static shared memory has been placed.
    DynamicShared(Slot),
    Table(u32),
}

pub struct Linker<'a> {
    module: &'a Module<'a>,
    program: Program,
    /// The module's names, then the function's, then those of each open brace.
    scopes: Vec<HashMap<&'a str, Symbol>>,
    /// The labels of the function being linked.
    labels: HashMap<&'a str, Label>,
    constants: HashMap<u64, Slot>,
    callees: HashMap<&'a str, Callee>,
    unlinked: Vec<&'a str>,
    /// The flag that `add.cc` sets and `addc` reads.
    pub carry: Slot,
}

impl<'a> Linker<'a> {
    fn new(module: &'a Module<'a>, name: &str) -> Self {
        let special =
            SPECIAL_REGISTERS.into_iter().zip(0..).map(|(name, slot)| (name, Symbol::Register(slot)));
        Self {
            module,
            program: Program {
                name: name.to_owned(),
                slots: vec![0; SPECIAL_REGISTERS.len() + 1],
                ..Program::default()
            },
            scopes: vec![special.collect()],
            labels: HashMap::new(),
            constants: HashMap::new(),
            callees: HashMap::new(),
            unlinked: Vec::new(),
            carry: SPECIAL_REGISTERS.len() as Slot,
        }
    }

    fn finish(mut self) -> Program {
        let start = self.program.static_shared_bytes.next_multiple_of(DYNAMIC_SHARED_ALIGNMENT);
        self.program.static_shared_bytes = start;
        for symbol in self.scopes[0].values() {
            if let Symbol::DynamicShared(slot) = *symbol {
                self.program.slots[slot as usize] = Space::Shared.address(start);
            }
        }
        self.program
    }

    fn place_globals(&mut self) -> Result<()> {
        let mut offsets = Vec::new();
        for variable in &self.module.variables {
            let symbol = match variable.directives[0] {
                ".extern" => Symbol::DynamicShared(self.temporary()),
                ".shared" => Symbol::Memory(self.allot(Space::Shared, variable)),
                _ => Symbol::Memory(self.allot(Space::Globals, variable)),
            };
            offsets.push(self.program.globals.len().saturating_sub(variable.bytes));
            self.define(variable.name, symbol);
        }
        for (variable, offset) in self.module.variables.iter().zip(offsets) {
            for (index, value) in variable.values.iter().enumerate() {
                let (value, size) = (self.initial_value(value)?.to_le_bytes(), variable.element_bytes);
                self.program.globals[offset + index * size..][..size].copy_from_slice(&value[..size]);
            }
        }
        Ok(())
    }

    /// A number, an address, or as in `0xFF00(address)` one byte of an address.
    fn initial_value(&self, tokens: Tokens<'a>) -> Result<u64> {
        match (number(tokens), tokens) {
            (Some(value), _) => Ok(value),
            (_, [name] | ["generic", "(", name, ")"]) => Ok(self.storage(name)?.address),
            (_, [base @ .., "+", offset]) => {
                Ok(self.initial_value(base)? + self.initial_value(std::slice::from_ref(offset))?)
            }
            (_, [mask, "(", address @ .., ")"]) if mask.starts_with("0x") => {
                Ok(self.initial_value(address)? >> self.initial_value(&tokens[..1])?.trailing_zeros() & 0xff)
            }
            _ => Err(format!("cannot read the initial value `{}`", tokens.join(""))),
        }
    }

    fn allot(&mut self, space: Space, variable: &Variable<'_>) -> Storage {
        let program = &mut self.program;
        let used = match space {
            Space::Local => program.local_bytes,
            Space::Shared => program.static_shared_bytes,
            Space::Parameters => program.parameters.last().map_or(0, |last| last.end),
            Space::Globals => program.globals.len(),
        };
        let start = used.next_multiple_of(variable.alignment);
        let end = start + variable.bytes;
        match space {
            Space::Local => program.local_bytes = end,
            Space::Shared => program.static_shared_bytes = end,
            Space::Parameters => program.parameters.push(start..end),
            Space::Globals => program.globals.resize(end, 0),
        }
        Storage { address: space.address(start), bytes: variable.bytes }
    }

    /// How to call `name`, which is linked later if it has not been.
    pub fn callee(&mut self, name: &'a str) -> Result<Callee> {
        if !self.callees.contains_key(name) {
            let routine = self.module.routines.get(name).ok_or_else(|| format!("`{name}` is not defined"))?;
            let space = if routine.is_entry { Space::Parameters } else { Space::Local };
            let mut allot =
                |all: &[Variable<'_>]| all.iter().map(|variable| self.allot(space, variable)).collect();
            let (results, parameters) = (allot(&routine.results), allot(&routine.parameters));
            let callee = Callee { start: self.new_label(), results, parameters };
            self.callees.insert(name, callee);
            self.unlinked.push(name);
        }
        Ok(self.callees[name].clone())
    }

    fn routine(&mut self, name: &'a str) -> Result<()> {
        let Routine { results, parameters, body, .. } = &self.module.routines[name];
        let callee = self.callee(name)?;
        let storage = callee.results.into_iter().chain(callee.parameters).map(Symbol::Memory);
        self.scopes
            .push(results.iter().chain(parameters).map(|variable| variable.name).zip(storage).collect());
        self.place(callee.start);
        let mut tokens = *body;
        while !tokens.is_empty() {
            tokens = self.statement(tokens)?;
        }
        self.emit(Operation::Trap);
        self.scopes.truncate(1);
        match self.labels.drain().find(|&(_, label)| self.program.labels[label as usize] == UNPLACED) {
            Some((label, _)) => Err(format!("no label `{label}`")),
            None => Ok(()),
        }
    }

    /// Links the first statement, and returns what follows it.
    fn statement(&mut self, tokens: Tokens<'a>) -> Result<Tokens<'a>> {
        match tokens {
            ["{", rest @ ..] => {
                self.scopes.push(HashMap::new());
                return Ok(rest);
            }
            ["}", rest @ ..] => {
                self.scopes.pop();
                return Ok(rest);
            }
            [name, ":", rest @ ..] if rest.first() != Some(&".branchtargets") => {
                let label = self.label(name);
                self.place(label);
                return Ok(rest);
            }
            _ => {}
        }
        let (statement, rest) = until(tokens, ";")?;
        match statement {
            [name, ":", _, targets @ ..] => {
                let table = list(targets).iter().map(|target| self.label(target[0])).collect();
                self.define(name, Symbol::Table(self.program.tables.len() as u32));
                self.program.tables.push(table);
            }
            // Numbered registers get their slots when first used.
            [".reg", _, _, "<", _, ">"] | [".pragma", ..] => {}
            [".reg", _, names @ ..] => {
                for name in list(names) {
                    let slot = self.temporary();
                    self.define(name[0], Symbol::Register(slot));
                }
            }
            [space @ (".local" | ".param" | ".shared"), ..] => {
                let variable = Variable::parse(statement)?;
                let storage =
                    self.allot(if *space == ".shared" { Space::Shared } else { Space::Local }, &variable);
                self.define(variable.name, Symbol::Memory(storage));
            }
            _ => self
                .instruction(statement)
                .map_err(|problem| format!("`{}`: {problem}", statement.join(" ")))?,
        }
        Ok(rest)
    }

    fn define(&mut self, name: &'a str, symbol: Symbol) {
        self.scopes.last_mut().expect("the module's scope stays").insert(name, symbol);
    }

    fn find(&self, name: &str) -> Option<Symbol> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name)).copied()
    }

    pub fn storage(&self, name: &str) -> Result<Storage> {
        if let Some(Symbol::Memory(storage)) = self.find(name) {
            Ok(storage)
        } else {
            Err(format!("no variable `{name}`"))
        }
    }

    pub fn table(&self, name: &str) -> Result<u32> {
        if let Some(Symbol::Table(table)) = self.find(name) {
            Ok(table)
        } else {
            Err(format!("no table `{name}`"))
        }
    }

    /// The slot of a register, a literal or a variable's address.
    pub fn operand(&mut self, tokens: Tokens<'a>) -> Result<Slot> {
        if let Some(value) = number(tokens) {
            return Ok(self.constant(value));
        }
        let refusal = || format!("unknown operand `{}`", tokens.join(""));
        let [name] = *tokens else { return Err(refusal()) };
        match self.find(name) {
            Some(Symbol::Register(slot) | Symbol::DynamicShared(slot)) => Ok(slot),
            Some(Symbol::Memory(storage)) => Ok(self.constant(storage.address)),
            None if is_numbered_register(name) => {
                let slot = self.temporary();
                self.scopes[1].insert(name, Symbol::Register(slot));
                Ok(slot)
            }
            None if name == "_" => Ok(self.temporary()),
            _ => Err(refusal()),
        }
    }

    pub fn temporary(&mut self) -> Slot {
        self.program.slots.push(u64::from_le_bytes([POISON; 8]));
        self.program.slots.len() as Slot - 1
    }

    pub fn constant(&mut self, value: u64) -> Slot {
        *self.constants.entry(value).or_insert_with(|| {
            self.program.slots.push(value);
            self.program.slots.len() as Slot - 1
        })
    }

    pub fn label(&mut self, name: &'a str) -> Label {
        let label = self.labels.get(name).copied().unwrap_or_else(|| self.new_label());
        self.labels.insert(name, label);
        label
    }

    pub fn new_label(&mut self) -> Label {
        self.program.labels.push(UNPLACED);
        self.program.labels.len() as Label - 1
    }

    /// Makes `label` stand for the next operation.
    pub fn place(&mut self, label: Label) {
        self.program.labels[label as usize] = self.program.operations.len() as u32;
    }

    pub fn emit(&mut self, operation: Operation) {
        self.program.operations.push(operation);
    }
}

/// Whether `name` is of one of LLVM's register classes, and so no special register.
fn is_numbered_register(name: &str) -> bool {
    let class = name.trim_end_matches(|c: char| c.is_ascii_digit());
    class != name && ["%p", "%rs", "%r", "%rd", "%f", "%fd"].contains(&class)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(body: &str) -> Option<String> {
        link(&format!(".entry k() {{ {body} }}"), "k").err()
    }

    #[test]
    fn every_entry_point_of_the_project_is_understood() {
        let ptx = include_str!("../../../../../kernels/kernels.ptx");
        for (name, _) in ptx.split(".entry ").skip(1).filter_map(|rest| rest.split_once('(')) {
            assert_eq!(link(ptx, name).err(), None);
        }
    }

    #[test]
    fn what_is_not_understood_is_refused_by_name() {
        assert_eq!(refusal("add.rn.f64 %rd1, %rd2, 0d3FF0000000000000; ret;"), None);
        for (body, culprit) in [
            ("sin.approx.f32 %r1, %r2;", "sin.approx.f32"),
            ("add.f64 %rd1, %rd2, %rd3;", "add.f64"),
            ("add.rz.f64 %rd1, %rd2, %rd3;", "add.rz.f64"),
            ("ld.texture.b32 %r1, [%rd1];", "ld.texture.b32"),
            ("mov.u32 %r1, %clock;", "%clock"),
            ("bra nowhere;", "nowhere"),
            ("call.uni fmod, ();", "fmod"),
        ] {
            assert!(refusal(body).is_some_and(|message| message.contains(culprit)), "{body}");
        }
    }
}
