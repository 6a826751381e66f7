//! LMFIT2 on a GPU.
