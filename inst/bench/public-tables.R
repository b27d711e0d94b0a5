# Public tables with a known graph, which PARALINGAM_TEST_DATA holds. It needs accuracy.R and
# measured-tables.R.

public_graph <- function(data, edges = data, transform = identity) {
  read <- function(name) read.csv(paste0(Sys.getenv("PARALINGAM_TEST_DATA"), "/", name, ".csv"))
  arcs <- read(paste0(edges, "_edges"))
  list(data = transform(as.matrix(read(data))),
       edges = paste(make.names(arcs[[1]]), make.names(arcs[[2]])))
}

public_case <- function(...) accuracy_case(1, function() public_graph(...), is_public = TRUE)

public_cases <- list(
  chamber = public_case("chamber"),
  Sachs = public_case("sachs_obs", "sachs"),
  `Sachs, logged` = public_case("sachs_obs", "sachs", log),
  SynTReN = accuracy_case(5, function(table = 1) public_graph(paste0("syntren_", table)),
                          is_public = TRUE),
  `NetSim 4` = public_case("netsim4"),
  `NetSim 6` = public_case("netsim6"),
  `DREAM4 1` = public_case("dream4_1"),
  `DREAM4 2` = public_case("dream4_2")
)

public_methods <- c(measured_methods, accuracy_methods["lingam_high_dim"])
