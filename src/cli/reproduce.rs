//! `pakad reproduce`.

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args, _: &mut dyn std::io::Write) -> anyhow::Result<std::process::ExitCode> {
    anyhow::bail!("not built yet")
}
