//! The program's own time for a frame, in every gallery scene. It needs a display: `xvfb-run cargo bench`.
#![expect(clippy::print_stdout, reason = "the table is the result")]

fn main() -> anyhow::Result<()> {
    println!("| Lab | Scene | Frame, before GL |\n|---|---|--:|");
    navlab::app::time_gallery(|scene, time| {
        let name = scene.name.as_deref().unwrap_or_default();
        println!("| {} | {name} | {:.2} ms |", scene.lab(), time.as_secs_f64() * 1e3);
    })
}
