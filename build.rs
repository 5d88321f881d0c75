//! Rebuilds the program when the gallery changes, since the gallery is embedded in it.

fn main() {
    println!("cargo::rerun-if-changed=scenes");
}
