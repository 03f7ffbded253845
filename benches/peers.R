# The R peers, on the workloads that benches/speed.rs names.
# Usage: Rscript peers.R INPUTS WORKLOAD. Prints a line of seconds and name for each peer.

arguments <- commandArgs(trailingOnly = TRUE)
workload <- arguments[2]
method <- sub("_.*", "", workload)
size <- suppressWarnings(as.integer(sub(".*_", "", workload)))

input <- function(name, columns = 1) {
  path <- file.path(arguments[1], name)
  matrix(readBin(path, "double", file.size(path) / 8), ncol = columns, byrow = TRUE)
}

# `share` is the part of the workload that `work` does.
peer <- function(package, name, work, share = 1) {
  if (!suppressMessages(require(package, character.only = TRUE, quietly = TRUE))) {
    return(message(workload, ": skipped ", name, ", which is not installed"))
  }
  times <- c()
  while (length(times) < 5 && sum(times) < 3) {
    start <- Sys.time()
    suppressWarnings(work())
    times <- c(times, as.double(Sys.time() - start, units = "secs"))
  }
  cat(min(times) / share, name, "\n")
}

with_each_solver <- function(work, share = 1) {
  for (solver in c("nutrlan", "propack")) {
    try(peer("Rssa", paste("Rssa with", solver), function() work(solver), share))
  }
}

# nutrlan measures its tolerance against the largest singular value, and can stop with the small
# ones far off. Its time then says nothing, so it is shown but not ranked.
with_each_right_solver <- function(work) {
  sigma <- NULL
  peer("Rssa", "Rssa with propack", function() sigma <<- work("propack")$sigma)
  if (is.null(sigma)) return()
  error <- max(abs(work("nutrlan")$sigma[seq_along(sigma)] / sigma - 1))
  flaw <- if (error > 1e-4) sprintf(" (wrong by %.2g%%)", 100 * error) else ""
  peer("Rssa", paste0("Rssa with nutrlan", flaw), function() work("nutrlan"))
}

# Rssa keeps what it has reconstructed, so each run gets a copy without that.
on_decomposition <- function(work) {
  kept <- NULL
  peer("Rssa", "Rssa", function() {
    if (is.null(kept)) kept <<- ssa(input(paste0("series_", size))[, 1], L = size / 2, neig = 20, svd.method = "propack")
    work(clone(kept, copy.cache = FALSE))
  })
}

if (method %in% c("ssa", "toeplitz", "gaps")) x <- input(paste0("series_", size))[, 1]
if (method == "cycles") x <- input(workload)[, 1]
if (grepl("_days$", workload)) {
  days <- input("days", 6)
  bands <- pmin(floor((days[, 6] - min(days[, 6])) / diff(range(days[, 6])) * 3), 2) + 1
}

invisible(switch(method,
  features = if (workload == "features_paper") {
    grid <- input("grid", 948)
    with_each_solver(function(solver) for (i in 1:111) {
      rest <- residuals(reconstruct(ssa(grid[i, ], L = 12, neig = 1), list(1)))
      noise <- residuals(reconstruct(ssa(rest, L = 468, neig = 4, svd.method = solver), list(1:4)))
      ar.yw(noise, aic = FALSE, order.max = 12)
    }, share = 111 / 1776)
  },
  cycles = ,
  ssa = with_each_right_solver(function(solver) ssa(x, L = size / 2, neig = 20, svd.method = solver)),
  toeplitz = with_each_solver(function(solver) ssa(x, L = size / 2, neig = 9, kind = "toeplitz-ssa", svd.method = solver)),
  wcor = on_decomposition(function(s) wcor(s, groups = 1:20)),
  recurrent = on_decomposition(function(s) rforecast(s, groups = list(1:9), len = 120)),
  vector = on_decomposition(function(s) vforecast(s, groups = list(1:9), len = 120)),
  mssa = {
    channels <- matrix(input(paste0("series_", 3 * size)), ncol = 3)
    with_each_right_solver(function(solver) ssa(channels, L = size / 2, neig = 20, kind = "mssa", svd.method = solver))
  },
  gaps = {
    tolerance <- 1e-7 * sd(x)
    t <- seq_along(x) - 1
    x[t %% 97 < 10 & 5 * t < 2 * size] <- NA
    with_each_solver(function(solver) {
      shaped <- ssa(x, L = size / 2, neig = 9, svd.method = solver, force.decompose = FALSE)
      igapfill(shaped, groups = list(1:9), tol = tolerance, maxiter = 500)
    })
  },
  som = peer("kohonen", "R kohonen", function() {
    som(days, somgrid(10, 10), rlen = 100, mode = if (grepl("batch", workload)) "batch" else "online")
  }),
  dunn = peer("clValid", "R clValid", function() dunn(clusters = bands, Data = days)),
  connectivity = peer("clValid", "R clValid", function() connectivity(clusters = bands, Data = days)),
  gap = peer("cluster", "R clusGap", function() {
    hkmeans <- function(x, k) {
      groups <- cutree(hclust(dist(x), "ward.D2"), k)
      kmeans(x, rowsum(x, groups) / tabulate(groups))
    }
    clusGap(input("grid_features", 8), hkmeans, K.max = 10, B = 10, d.power = 2, verbose = FALSE)
  }, share = 11 / 101)
))
