//! A graph of the ground that a walker can stand on in a 3D level.
