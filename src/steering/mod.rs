//! Steering behaviours and path following, once for the plan and for space.
