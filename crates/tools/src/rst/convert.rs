//! The tools that convert legacy formats.

use super::Tool;

pub(super) const TOOLS: &[Tool] = &[];
