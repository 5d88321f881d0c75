//! Free space in 3D as an octree, and flight through it.
