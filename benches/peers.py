"""The Python peers, on the workloads that benches/speed.rs names."""

import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

Job = Callable[[], object]


def scipy_features(x: np.ndarray) -> np.ndarray:
    """Both SSA stages and the AR fit of one series, by ARPACK over FFT products."""
    from scipy import fft, linalg
    from scipy.sparse.linalg import LinearOperator, eigsh

    size = len(x)
    window, padded = size // 24 * 12, fft.next_fast_len(size, real=True)
    from_ends = np.minimum(np.arange(size), np.arange(size)[::-1]) + 1

    def without(series: np.ndarray, basis: np.ndarray) -> np.ndarray:
        sums = [np.convolve(np.correlate(series, vector), vector) for vector in basis.T]
        return series - np.sum(sums, axis=0) / from_ends.clip(max=len(basis))

    lagged = sliding_window_view(x, size - 11).copy()
    rest = without(x, np.linalg.eigh(lagged @ lagged.T)[1][:, 11:])
    transformed = fft.rfft(rest, padded)

    def gram(vector: np.ndarray) -> np.ndarray:
        for length in (size - window + 1, window):
            vector = fft.irfft(fft.rfft(vector, padded).conj() * transformed, padded)[:length]
        return vector

    operator = LinearOperator((window, window), matvec=gram, dtype=float)
    residual = without(rest, eigsh(operator, k=4, ncv=14, tol=1e-9, v0=rest[:window])[1])
    lags = np.array([residual[: size - lag] @ residual[lag:] for lag in range(13)])
    return linalg.solve_toeplitz(lags[:-1], lags[1:])


def banded(points: np.ndarray, k: int) -> np.ndarray:
    """Labels for k equal bands of the last column."""
    last = points[:, -1]
    return np.minimum(((last - last.min()) / np.ptp(last) * k).astype(int), k - 1)


def read_netcdf() -> Job:
    import xarray

    return lambda: xarray.load_dataset(Path(__file__).parents[1] / "data/iberia_tmax_grid.nc")


def read_table(path: Path) -> Job:
    """As far as a table with a row for each series."""
    import pandas

    if path.stem == "wide":
        return lambda: pandas.read_csv(path, index_col=0)
    return lambda: pandas.read_csv(path, parse_dates=["date"]).pivot(index="id", columns="date")


def polars_table(path: Path) -> Job:
    """As far as a matrix with a row for each series."""
    import polars

    def scatter() -> np.ndarray:
        """Many times faster than `pivot`."""
        labels = {name: polars.Categorical(polars.Categories(name)) for name in ("id", "date")}
        table = polars.read_csv(path, schema_overrides=labels)
        rows, columns = (table[name].to_physical().to_numpy() for name in labels)
        matrix = np.full((rows.max() + 1, columns.max() + 1), np.nan)
        matrix[rows, columns] = table["tmax"].to_numpy()
        return matrix

    return scatter if path.stem == "long" else lambda: polars.read_csv(path).drop("id").to_numpy()


def jobs(workload: str, inputs: Path) -> dict[str, Callable[[], Job]]:
    """For each peer of a workload, a function that imports it and returns the work to time."""
    warnings.simplefilter("ignore")
    method, _, case = workload.partition("_")
    if workload == "read_netcdf":
        return {"xarray": read_netcdf}
    if method == "read":
        path = inputs / case.replace("_", ".")
        return {"pandas": lambda: read_table(path), "polars": lambda: polars_table(path)}
    name, columns = {
        "features": ("grid", 948),
        "trends": ("annual_series", 79),
        "ward_100000": ("field_100000x8", 8),
        "ward_raw_series": ("raw_series", 948),
        "ward_duplicates": ("duplicates", 8),
        "ward_widening_line": ("widening_line", 2),
        "ward_40_columns": ("field_12000x40", 40),
        "average_cosine": ("field_4000x20", 20),
        "centroid_40_columns": ("field_4000x40", 40),
        "kmeans_1000000": ("field_1000000x8", 8),
        "kmeans_40_columns": ("field_100000x40", 40),
        "kmedoids_30_clusters": ("field_4000x20", 20),
        "mixture_20_columns": ("field_4000x20", 20),
        "pca_40_columns": ("field_100000x40", 40),
        "silhouette_40_columns": ("field_12000x40", 40),
        "calinski_harabasz_1000000": ("field_1000000x8", 8),
    }.get("features" if method == "features" else workload, ("days" if case == "days" else "", 6))
    if not name:
        return {}
    x = np.fromfile(inputs / name).reshape(-1, columns)

    def features() -> Job:
        from threadpoolctl import threadpool_limits

        rows = x[:, :360].copy() if case == "360" else x
        return threadpool_limits.wrap(limits=1)(lambda: [scipy_features(row) for row in rows])

    def trends() -> Job:
        from scipy.stats import kendalltau, theilslopes

        years = np.arange(columns)
        return lambda: [(theilslopes(row, years), kendalltau(years, row)) for row in x]

    def from_vectors() -> Job:
        import fastcluster

        return lambda: fastcluster.linkage_vector(x, method)

    def from_matrix() -> Job:
        import fastcluster

        return lambda: fastcluster.linkage(x, method, "cosine" if case == "cosine" else "euclidean")

    def kmeans(package: str) -> Job:
        model = __import__(f"{package}.cluster").cluster.KMeans
        if case == "days":
            return lambda: model(3, n_init=10, random_state=0).fit(x)
        k, passes = (16, 50) if case == "1000000" else (100, 20)
        return lambda: model(k, init=x[:k], n_init=1, max_iter=passes, tol=0).fit(x)

    def kmedoids() -> Job:
        from kmedoids import fasterpam
        from sklearn.metrics import pairwise_distances

        k, metric = (3, "euclidean") if case == "days" else (30, "cityblock")
        return lambda: fasterpam(pairwise_distances(x, metric=metric), k, random_state=0)

    def scikit_learn() -> Job:
        from sklearn import decomposition, metrics, mixture

        k, passes = (3, 100) if case == "days" else (8, 50)
        labels = banded(x, {"days": 3, "40_columns": 20}.get(case, 8))
        return {
            "mixture": lambda: mixture.GaussianMixture(k, tol=0, max_iter=passes).fit(x),
            "pca": lambda: decomposition.PCA().fit(x),
            "silhouette": lambda: metrics.silhouette_score(x, labels),
            "calinski": lambda: metrics.calinski_harabasz_score(x, labels),
        }[method]

    if method in {"ward", "single", "centroid", "median", "complete", "average", "weighted"}:
        ways = {"fastcluster from a matrix": from_matrix} if len(x) <= 20_000 else {}
        needs_matrix = method in {"complete", "average", "weighted"}
        return ways if needs_matrix else ways | {"fastcluster": from_vectors}
    if method == "trends":
        return {"SciPy": trends}
    if method == "kmeans":
        return {"scikit-learn": lambda: kmeans("sklearn"), "oneDAL": lambda: kmeans("sklearnex")}
    if method in {"mixture", "pca", "silhouette", "calinski"}:
        return {"scikit-learn": scikit_learn}
    return {"features": {"SciPy": features}, "kmedoids": {"FasterPAM": kmedoids}}.get(method, {})
