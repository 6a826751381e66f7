//! LMFIT2 on simulated echoes.
