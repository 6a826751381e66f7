//! Keeping the good records of a file, and failing only if it has none.

use superdarn_core::{Error, ErrorKind, Result};

use super::{Context, Damage, Findings};

/// The iterator behind [`Context::salvage`].
pub struct Salvage<I> {
    /// `None` after an error that could not be skipped.
    records: Option<I>,
    faults: Faults,
}

/// What becomes of one input's errors, whatever its records are.
struct Faults {
    context: Context,
    /// `None` once there has been a good record.
    held: Option<Held>,
}

/// The damage before the first good record, which is a failure if none comes.
#[derive(Default)]
struct Held {
    findings: Findings,
    reason: Option<Error>,
}

impl Held {
    fn add(&mut self, error: Error) {
        self.findings.add_damage(&Damage::from(&error));
        // What is wrong with a whole record says more than that some bytes are not one.
        let is_vague = |error: &Error| matches!(error.kind(), ErrorKind::Malformed(_));
        if self.reason.as_ref().is_none_or(|reason| is_vague(reason) && !is_vague(&error)) {
            self.reason = Some(error);
        }
    }
}

impl Faults {
    /// Reports what was held, now that there is a good record.
    fn release(&mut self) {
        if let Some(mut held) = self.held.take() {
            held.findings.take_damage().into_iter().for_each(|damage| self.context.report(damage));
        }
    }

    /// Gives the error back if it cannot be skipped.
    fn skip(&mut self, error: Error) -> Result<()> {
        match &mut self.held {
            _ if !self.context.can_skip(&error) => return Err(error),
            Some(held) => held.add(error),
            None => self.context.report(Damage::from(&error)),
        }
        Ok(())
    }

    /// The failure of an input that has ended with no good record.
    fn at_end(&mut self) -> Option<Error> {
        self.held.take()?.reason.map(Error::for_whole_file)
    }
}

impl<I> Salvage<I> {
    pub fn new(records: I, context: Context) -> Self {
        Self { records: Some(records), faults: Faults { context, held: Some(Held::default()) } }
    }
}

impl<T, I: Iterator<Item = Result<T>>> Iterator for Salvage<I> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        loop {
            let records = self.records.as_mut()?;
            let error = match self.faults.context.check_interrupt().map(|()| records.next()) {
                Ok(Some(Ok(record))) => {
                    self.faults.release();
                    return Some(Ok(record));
                }
                Ok(None) => return self.faults.at_end().map(Err),
                Ok(Some(Err(error))) | Err(error) => error,
            };
            if let Err(failure) = self.faults.skip(error) {
                self.records = None;
                return Some(Err(failure));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_with_no_good_record_is_one_error_that_is_not_skipped_again() {
        let context = Context::default();
        let faults = [Error::malformed("torn"), Error::field("nave", "odd"), Error::field("cp", "odd")];
        let mut results = context.salvage(context.salvage(faults.map(Err::<(), _>)));
        assert_eq!(results.next().unwrap().unwrap_err().to_string(), "field `nave`: odd");
        assert!(results.next().is_none() && context.take_damage().is_empty());
    }

    #[test]
    fn an_interruption_is_an_error_and_the_end() {
        let context = Context::default();
        let mut records = context.child().salvage((1..).map(Ok));
        assert_eq!(records.next().unwrap().unwrap(), 1);
        context.interrupt();
        assert!(!records.next().unwrap().unwrap_err().is_damage() && records.next().is_none());
    }

    #[test]
    fn a_strict_context_ends_at_the_first_fault() {
        let records = [Ok(1), Err(Error::malformed("torn")), Ok(3)];
        let results: Vec<_> = Context::default().strict(true).salvage(records).map(Result::ok).collect();
        assert_eq!(results, [Some(1), None]);
    }
}
