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
#' `vignette("speed", package = "paralingam")` covers installation and trouble-shooting.
#'
#' @return `cuda_available()` returns `TRUE` or `FALSE`. `backend_info()` returns a list:
#' * `simd`, `simd_levels`: the CPU's vector instructions in use, and all that it has.
#' * `threads`: what `threads = NULL` stands for.
#' * `cuda_built`, `cuda_version`: whether the package was built with CUDA, and which.
#' * `cuda_available`: as `cuda_available()`.
#' * `device`: the card's `name`, `capability`, `driver` and `memory` in bytes, or `NULL`.
#' * `cause`, `reason`: why the GPU cannot be used, as a code and in words, or `NA`.
#' @examples
#' cuda_available()
#' backend_info()
#' @export
backend_info <- function() {
  version <- core_cuda_version()
  device <- core_open_device()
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
cuda_available <- function() is.null(core_open_device()$failure)

#' @export
print.paralingam_backend_info <- function(x, ...) {
  warn_of_dots()
  say("CPU: ", x$simd, ", ", counted(x$threads, "thread"), ".")
  say("CUDA: ", if (x$cuda_built) paste("built with version", x$cuda_version) else "not built", ".")
  if (x$cuda_available) {
    say("GPU: ", x$device$name, ", ", round(x$device$memory / 2^30), " GiB, compute capability ",
        x$device$capability, ", driver for CUDA ", x$device$driver, ".")
  } else {
    say("GPU: cannot be used, because ", x$reason, " ", device_advice[[x$cause]])
  }
  invisible(x)
}

device_problem <- function(failure) {
  problems <- c(
    not_built = "paralingam was built without CUDA",
    no_driver = "no NVIDIA driver was found",
    old_driver = "the NVIDIA driver is too old for this build",
    no_device = "the driver sees no device",
    no_code = "this build has no code for the card",
    device_memory = "the device is out of memory",
    forked = "this process was forked from one that had used CUDA",
    wrong_result = "the device disagreed with the CPU on a trial problem",
    device_failed = "the device failed",
    memory = "the host is out of memory"
  )
  detail <- if (nzchar(failure$detail)) paste0(" (", failure$detail, ")")
  paste0(problems[[failure$failure]], detail, ".")
}

device_advice <- c(
  not_built = "Install it again with nvcc on the PATH, or with CUDA_HOME set.",
  no_driver = "Check that `nvidia-smi` runs. A container must be started with GPU access.",
  old_driver = "Update the driver, or install paralingam again with an older CUDA toolkit.",
  no_device = "Check CUDA_VISIBLE_DEVICES. On a cluster, ask the scheduler for a GPU.",
  no_code = "Install it again with PARALINGAM_CUDA_ARCH set to the card's compute capability.",
  device_memory = "Close other programs that use the card, or use fewer rows or variables.",
  forked = "Use fresh processes, as `future::plan(\"multisession\")` does.",
  wrong_result = "Check the card and its driver, and report this if they are sound.",
  device_failed = "Restart R before using the GPU again.",
  memory = "Free some memory and try again."
)
