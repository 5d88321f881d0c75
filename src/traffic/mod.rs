//! A waypoint graph with stored routes, and the traffic on it.
