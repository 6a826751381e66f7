//! Removing isolated echoes.
