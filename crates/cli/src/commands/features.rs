use anyhow::{Context, Result, bail};
use isoclime_report::feature_notes;

use crate::console::Console;
use crate::input::{FeatureArgs, SeriesArgs};
use crate::output::front_end;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    features: FeatureArgs,
    #[command(flatten)]
    input: SeriesArgs,
}

pub fn run(args: &Args, console: &Console) -> Result<()> {
    let data = args.input.read_with(&args.input.reader_for_features(), console)?;
    let extractor = args.input.choice.limit(args.features.extractor()?);
    let features = extractor
        .extract_with_progress(&data, |done, total| console.progress("Features", done, total))
        .with_context(|| args.input.name())?;
    if features.is_empty() {
        let example = features
            .excluded()
            .first()
            .map(|excluded| format!(": {} {}", data.id(excluded.series), excluded.reason))
            .unwrap_or_default();
        bail!(
            "{}: no series is usable over {}{example}; try --from, --to or a lower --min-coverage, \
             and if only some seasons were measured give one value a year",
            args.input.name(),
            features.axis()
        );
    }
    console.notes(feature_notes(&features, &data, &front_end(&[])));
    console.print(isoclime_io::features_csv(&data, &features)?)
}
