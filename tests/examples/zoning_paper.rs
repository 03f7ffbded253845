//! The study of Palacios Gutiérrez, Valencia Delfa and Villeta López (2023), on the example grid.

use isoclime::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let grid = isoclime_io::Reader::new().read(&["data/iberia_tmax_grid.nc"])?;

    // One cell in two stages: a short window takes the trend, and a long one the season.
    let series = grid.series(grid.find("21_25").ok_or("no such cell")?)?;
    let rest = Sequential::new().stage(Ssa::new(12), 0..1).extract(&series)?;
    let seasonal = Ssa::new(468).rank(10).decompose(rest.residual())?;
    for pair in [0..2, 2..4] {
        let w = seasonal.w_correlations()[(pair.start, pair.start + 1)];
        println!(
            "eigentriples {pair:?}: period {:.2}, w-correlation {w:.3}",
            seasonal.group(pair.clone())?.esprit()?[0].period()
        );
    }

    let zoning = Zoning::new().recipe(Recipe::Paper);
    let chosen = zoning.fit(&grid)?;
    println!("Hopkins {:.2}; the vote chooses k = {}", chosen.hopkins(), chosen.k());

    let methods = [Method::Average, Method::KMeans, Method::KMedoids, Method::Som];
    for sweep in Comparison::new(2..=3).methods(&methods).gap(None).fit(chosen.points())?.sweeps {
        for index in [Index::Connectivity, Index::Dunn, Index::Silhouette] {
            println!("{:9} {index:13} {:.3?}", sweep.method, sweep.choice.curve(index));
        }
    }

    for zone in &zoning.k(3).fit(&grid)? {
        let feature = |name| zone.profile().feature(name).unwrap_or(f64::NAN);
        println!(
            "{} cells: c1 {:.2}, c2 {:.2}, phi1 {:+.3}, {:+.3} °C a decade",
            zone.size(),
            feature("c1"),
            feature("c2"),
            feature("phi1"),
            zone.trend_per_decade()
        );
    }
    Ok(())
}
