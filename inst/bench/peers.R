# Which other implementations can be timed, and in which R.

peer_packages <- c(lingamr = "lingamr", lingamr_bootstrap = "lingamr", pcalg = "pcalg",
                   bnlearn = "bnlearn")

peer_functions <- c(lingamr = "lingam_direct", pcalg = "lingam", bnlearn = "direct.lingam")

peer_version <- function(package, name) {
  if (requireNamespace(package, quietly = TRUE) && name %in% getNamespaceExports(package)) {
    paste(package, utils::packageVersion(package))
  }
}

# callr would give another R the packages that were built for this one.
own_libraries <- function(program) {
  system2(program, c("--no-echo", "-e", shQuote("writeLines(.libPaths())")), stdout = TRUE,
          env = c("R_LIBS=", "R_LIBS_SITE=", "R_LIBS_USER="))
}

# For each peer that is found, its `version`, and the arguments that start a `process` with it.
find_peers <- function(other_r = NULL) {
  elsewhere <- if (!is.null(other_r)) list(arch = other_r, libpath = own_libraries(other_r))
  peers <- Map(package = names(peer_functions), name = peer_functions, function(package, name) {
    version <- peer_version(package, name)
    if (!is.null(version)) return(list(version = version))
    if (is.null(other_r)) return(NULL)
    ask <- function(...) do.call(callr::r, c(list(...), elsewhere))
    version <- ask(peer_version, list(package, name))
    if (!is.null(version)) {
      list(version = paste(version, "in R", ask(function() getRversion())), process = elsewhere)
    }
  })
  Filter(Negate(is.null), peers)
}
