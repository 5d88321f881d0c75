//! The solids of a 3D level, and the questions that can be asked of them.
