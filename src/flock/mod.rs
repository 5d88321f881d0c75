//! Boids, and crowds that walk the navmesh.
