//! Space as shapes.
