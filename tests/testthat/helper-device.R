# The emulated card of `tools/test emulated` counts as a GPU.
skip_without_gpu <- function() skip_if(!cuda_available(), backend_info()$reason)

skip_unless_emulated <- function() {
  skip_if(!identical(backend_info()$device$name, "host shim"), "needs `tools/test emulated`")
}

# Runs `code(...)` in a new R process, with the environment variables in `env`.
in_new_process <- function(env, code, ...) {
  skip_if_not_installed("callr")
  callr::r(code, list(...), env = c(callr::rcmd_safe_env(), env))
}

# The environment in which a real CUDA runtime meets tests/shell/driver.cpp, failing with `code`.
failing_driver <- function(code) {
  folder <- Sys.getenv("PARALINGAM_TEST_DRIVER")
  skip_if(!nzchar(folder), "needs `tools/test install`")
  c(LD_LIBRARY_PATH = paste0(folder, ":", Sys.getenv("LD_LIBRARY_PATH")), STAND_IN_ERROR = code)
}
