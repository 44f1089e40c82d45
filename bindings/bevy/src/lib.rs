//! Binds tileloom.
