//! Iqdat to rawacf: the lag products of each range gate.
