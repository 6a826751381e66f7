//! `make_raw`.

use super::Tool;

pub(super) const TOOLS: &[Tool] = &[];
