//! The traffic rows.

pub fn run(_data: &std::path::Path, _report: &mut crate::report::Report) -> anyhow::Result<()> {
    Ok(())
}
