//! Every timed workload. `compare.py` times the peers on workloads of the same names.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use isoclime::cluster::{MedoidSearch, Training};
use isoclime::prelude::*;
use isoclime::ssa::{Refill, Variant};
use isoclime_benches as inputs;

/// Times `work` on an input that is made only if this workload is selected.
fn time<T, R, E: std::fmt::Debug>(
    criterion: &mut Criterion,
    name: &str,
    input: impl FnOnce() -> T,
    work: impl Fn(&T) -> Result<R, E>,
) {
    let (input, mut group) = (LazyLock::new(input), criterion.benchmark_group("speed"));
    group.sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
        let input = &*input;
        bencher.iter(|| work(black_box(input)).unwrap());
    });
}

fn points(values: Vec<f64>, dimension: usize) -> Points<'static> {
    Points::from_vec(values, dimension).unwrap()
}

fn days() -> Points<'static> {
    points(inputs::days(), 6)
}

fn field(len: usize, dimension: usize) -> impl Fn() -> Points<'static> {
    move || points(inputs::field(len, dimension), dimension)
}

fn features(criterion: &mut Criterion) {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let extract = |recipe: Recipe, months: usize, values: &Vec<f64>| {
        let series = SeriesSet::monthly(1931, 1, values, values.len() / months)?;
        one_thread.install(|| Extractor::new().recipe(recipe).extract(&series))
    };
    time(criterion, "features", inputs::grid, |values| extract(Recipe::Standard, 948, values));
    time(criterion, "features_paper", inputs::grid, |values| extract(Recipe::Paper, 948, values));
    let gappy = || {
        inputs::grid()
            .iter()
            .enumerate()
            .map(|(i, &value)| if i * 7919 % 101 < 10 { f64::NAN } else { value })
            .take(222 * 948)
            .collect()
    };
    time(criterion, "gappy_features", gappy, |values| extract(Recipe::Standard, 948, values));
    let thirty_years =
        || inputs::grid().chunks(948).flat_map(|series| &series[..360]).copied().collect();
    time(criterion, "features_360", thirty_years, |values| extract(Recipe::Standard, 360, values));
}

fn trends(criterion: &mut Criterion) {
    time(criterion, "trends", inputs::annual_series, |values| {
        Trending::new().fit(&SeriesSet::new(TimeAxis::new(1931, 1, 1, 79)?, values)?)
    });
}

fn reading(criterion: &mut Criterion) {
    let read = |path: &std::path::PathBuf| isoclime_io::Reader::new().read(&[path]);
    time(criterion, "read_netcdf", inputs::grid_file, read);
    time(criterion, "read_wide_csv", || inputs::table_file(false), read);
    time(criterion, "read_long_csv", || inputs::table_file(true), read);
}

fn ssa(criterion: &mut Criterion) {
    let series = |len: usize| move || inputs::long_series(len);
    time(criterion, "ssa_1000000", series(1_000_000), |x| Ssa::new(500_000).rank(20).decompose(x));
    time(criterion, "cycles_1000000", inputs::ten_cycles, |x| {
        Ssa::new(500_000).rank(20).decompose(x)
    });
    for len in [948, 30_000] {
        let ssa = Ssa::new(len / 2);
        let decomposed = || ssa.rank(20).decompose(&inputs::long_series(len)).unwrap();
        time(criterion, &format!("ssa_{len}"), series(len), |x| ssa.rank(20).decompose(x));
        time(criterion, &format!("toeplitz_{len}"), series(len), |x| {
            ssa.rank(9).variant(Variant::Toeplitz).decompose(x)
        });
        time(criterion, &format!("wcor_{len}"), decomposed, |ssa| {
            Ok::<_, ()>(ssa.w_correlations())
        });
        time(criterion, &format!("recurrent_{len}"), decomposed, |ssa| {
            ssa.group(0..9)?.forecast(120, Continuation::Recurrent)
        });
        time(criterion, &format!("vector_{len}"), decomposed, |ssa| {
            ssa.group(0..9)?.forecast(120, Continuation::Vector)
        });
        time(criterion, &format!("mssa_{len}"), series(3 * len), |x| {
            ssa.rank(20).decompose_channels(&x.chunks(len).collect::<Vec<_>>())
        });
        time(criterion, &format!("gaps_{len}"), series(len), |x| {
            // The last three fifths are whole, because Rssa needs a window with no gap.
            let mut gappy: Vec<f64> = x
                .iter()
                .enumerate()
                .map(|(t, &value)| if t % 97 < 10 && 5 * t < 2 * len { f64::NAN } else { value })
                .collect();
            ssa.rank(9).fill_gaps(&mut gappy, Refill::new().tolerance(1e-7))
        });
    }
}

fn linkages(criterion: &mut Criterion) {
    let ward = |points: &Points<'_>| Agglomerative::ward().fit(points);
    time(criterion, "ward_days", days, ward);
    time(criterion, "ward_100000", field(100_000, 8), ward);
    time(criterion, "ward_1000000", field(1_000_000, 8), ward);
    time(criterion, "ward_raw_series", || points(inputs::raw_series(), 948), ward);
    time(criterion, "ward_duplicates", || points(inputs::duplicates(), 8), ward);
    time(criterion, "ward_widening_line", || points(inputs::widening_line(), 2), ward);
    time(criterion, "ward_40_columns", field(12_000, 40), ward);
    time(criterion, "single_days", days, |points| Agglomerative::single().fit(points));
    time(criterion, "complete_days", days, |points| Agglomerative::complete().fit(points));
    time(criterion, "average_days", days, |points| Agglomerative::average().fit(points));
    time(criterion, "weighted_days", days, |points| Agglomerative::weighted().fit(points));
    time(criterion, "centroid_days", days, |points| Agglomerative::centroid().fit(points));
    time(criterion, "median_days", days, |points| Agglomerative::median().fit(points));
    time(criterion, "average_cosine", field(4000, 20), |points| {
        Agglomerative::average().metric(Cosine).fit(points)
    });
    time(criterion, "centroid_40_columns", field(4000, 40), |points| {
        Agglomerative::centroid().fit(points)
    });
}

fn partitions(criterion: &mut Criterion) {
    let lloyd = |k: usize, passes: usize| {
        move |points: &Points<'_>| {
            KMeans::new(k)
                .init(&points.values()[..k * points.dimension()])
                .hartigan(false)
                .max_iter(passes)
                .fit(points)
        }
    };
    time(criterion, "kmeans_1000000", field(1_000_000, 8), lloyd(16, 50));
    time(criterion, "kmeans_40_columns", field(100_000, 40), lloyd(100, 20));
    time(criterion, "kmeans_days", days, |points| KMeans::new(3).fit(points));
    time(criterion, "kmedoids_days", days, |points| KMedoids::new(3).fit(points));
    time(criterion, "kmedoids_30_clusters", field(4000, 20), |points| {
        KMedoids::new(30).metric(Cityblock).fit(points)
    });
    time(criterion, "park_jun_days", days, |points| {
        KMedoids::new(3).search(MedoidSearch::ParkJun).fit(points)
    });
    time(criterion, "mixture_days", days, |points| {
        GaussianMixture::new(3).tolerance(0.0).max_iter(100).fit(points)
    });
    time(criterion, "mixture_20_columns", field(4000, 20), |points| {
        GaussianMixture::new(8).tolerance(0.0).max_iter(50).fit(points)
    });
    time(criterion, "som_batch_days", days, |points| Som::new(10, 10).fit(points));
    time(criterion, "som_sequential_days", days, |points| {
        Som::new(10, 10).training(Training::Sequential).fit(points)
    });
    time(criterion, "pca_40_columns", field(100_000, 40), |points| Pca::fit(points));
}

fn indices(criterion: &mut Criterion) {
    // Bands of the last column, which any peer can make too.
    let banded = |points: Points<'static>, k: usize| {
        let (low, high) = points.bounds()[points.dimension() - 1];
        let band = |row: &[f64]| {
            (((row[row.len() - 1] - low) / (high - low) * k as f64) as usize).min(k - 1)
        };
        (points.rows().map(band).collect::<Vec<_>>(), points)
    };
    time(
        criterion,
        "silhouette_days",
        || banded(days(), 3),
        |(labels, points)| silhouette(points, labels, Euclidean),
    );
    time(
        criterion,
        "silhouette_40_columns",
        || banded(field(12_000, 40)(), 20),
        |(labels, points)| silhouette(points, labels, Euclidean),
    );
    time(
        criterion,
        "dunn_days",
        || banded(days(), 3),
        |(labels, points)| dunn(points, labels, Euclidean),
    );
    time(
        criterion,
        "connectivity_days",
        || banded(days(), 3),
        |(labels, points)| connectivity(points, labels, Euclidean),
    );
    time(
        criterion,
        "calinski_harabasz_1000000",
        || banded(field(1_000_000, 8)(), 8),
        |(labels, points)| calinski_harabasz(points, labels),
    );
    time(
        criterion,
        "gap_grid",
        || points(inputs::grid_features(), 8),
        |points| Gap::new(1..=10).fit(points, &HkMeans::default()),
    );
}

fn main() {
    let quick = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    let mut criterion = quick.nresamples(1001).configure_from_args();
    [features, trends, reading, ssa, linkages, partitions, indices]
        .iter()
        .for_each(|group| group(&mut criterion));
    criterion.final_summary();
}
