//! LMFIT2: a non-linear fit of a decaying sinusoid to each gate's ACF.
