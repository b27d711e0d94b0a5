#' Which back ends can be used?
#'
#' `cuda_available()` says whether `backend = "cuda"` will work. `backend_info()` says what was
#' built, what was found and, if the GPU cannot be used, why not.
#'
#' Loading the package does not touch the device, but these functions do: they start CUDA and
#' compare a tiny fit with the CPU's. A process that has used CUDA cannot hand it to forked
#' children, such as those of [parallel::mclapply()] or `future::plan("multicore")`. There,
#' `backend = "auto"` uses the CPU and `backend = "cuda"` is an error. Fresh processes, as with
#' `future::plan("multisession")`, can use the GPU.
#'
#' After an error that leaves CUDA unusable in this process, `cuda_available()` is `FALSE` until R
#' is restarted.
#'
#' `vignette("speed", package = "paralingam")` covers installation and trouble-shooting.
#'
#' # Choosing a card
#' A fit takes the first card that is not busy and has room for its table. The workers of
#' [bootstrap_lingam()] go round the cards that they see.
#' `options(paralingam.device = 1)` confines both to that card, and
#' `options(paralingam.device = c(2, 3))` to those two. Cards are numbered from 0, as CUDA numbers
#' them, among those that `CUDA_VISIBLE_DEVICES` leaves visible. A worker that cannot have a card
#' uses the CPU, even if the fit had `backend = "cuda"`.
#'
#' @return `cuda_available()` returns `TRUE` or `FALSE`. `backend_info()` returns a list:
#' * `simd`, `simd_levels`: the CPU's vector instructions in use, and all that it has.
#' * `threads`: what `threads = NULL` stands for.
#' * `cuda_built`, `cuda_version`: whether the package was built with CUDA, and which.
#' * `cuda_available`: as `cuda_available()`.
#' * `device`: the card's `name`, `capability`, `driver`, `memory` in bytes and `index`, or `NULL`.
#' * `cause`, `reason`: why the GPU cannot be used, as a code and in words, or `NA`.
#' @examples
#' cuda_available()
#' backend_info()
#' @export
backend_info <- function() {
  version <- core_cuda_version()
  device <- open_device()
  works <- is.null(device$failure)
  structure(
    list(simd = simd_level(), simd_levels = core_simd_levels(), threads = default_threads(),
         cuda_built = nzchar(version),
         cuda_version = if (nzchar(version)) version else NA_character_,
         cuda_available = works, device = if (works) device,
         cause = device$failure %||% NA_character_,
         reason = if (works) NA_character_ else device_problem(device)),
    class = "paralingam_backend_info"
  )
}

#' @rdname backend_info
#' @export
cuda_available <- function() is.null(open_device()$failure)

#' @export
print.paralingam_backend_info <- function(x, ...) {
  warn_of_dots()
  say("CPU: ", x$simd, ", ", counted(x$threads, "thread"), ".")
  say("CUDA: ", if (x$cuda_built) paste("built with version", x$cuda_version) else "not built", ".")
  if (x$cuda_available) {
    say("GPU: ", x$device$name, sprintf(" (card %d)", x$device$index), ", ",
        round(x$device$memory / 2^30), " GiB, compute capability ", x$device$capability,
        ", driver for CUDA ", x$device$driver, ".")
  } else {
    say("GPU: cannot be used, because ", x$reason, " ", device_advice[[x$cause]])
  }
  invisible(x)
}
