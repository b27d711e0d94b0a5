# Why the GPU cannot be used, in words. The causes are those of src/core/cuda/device_error.h.

device_problem <- function(failure) {
  problems <- c(
    not_built = "paralingam was built without CUDA",
    no_driver = "no NVIDIA driver was found",
    old_driver = "the NVIDIA driver is too old for this build",
    driver_mismatch = "the NVIDIA driver's library and its kernel module are of different versions",
    compat_unsupported = "CUDA's forward-compatibility library does not support this card",
    system_not_ready = "a service that the cards need is not running",
    not_started = "the NVIDIA driver could not start",
    no_device = "the driver sees no device",
    unknown_device = "`options(paralingam.device)` names no card that is here",
    device_busy = "the card is busy, or reserved for another process",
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
  not_built = paste("Install it again with nvcc on the PATH, or with CUDA_HOME set. If CUDA is",
                    "still left out, the line that starts with \"configure:\" says why."),
  no_driver = "Check that `nvidia-smi` runs. A container must be started with GPU access.",
  old_driver = "Update the driver, or install paralingam again with an older CUDA toolkit.",
  driver_mismatch = paste("Reboot if the driver has been upgraded. In a container, use the host's",
                          "libcuda and not one from the image."),
  compat_unsupported = paste("Take cuda-compat off the library path, or update the driver, and",
                             "start R again."),
  system_not_ready = paste("On a host with NVSwitch, start nvidia-fabricmanager in the driver's",
                           "version, and then R again."),
  not_started = "Check that `nvidia-smi` runs for this user, and start R again.",
  no_device = "Check CUDA_VISIBLE_DEVICES. On a cluster, ask the scheduler for a GPU.",
  unknown_device = "Cards are numbered from 0. Set the option to one of them, or to NULL.",
  device_busy = paste("Wait for it, or choose another with `options(paralingam.device)`.",
                      "`nvidia-smi` shows its processes and whether its mode is exclusive."),
  no_code = paste("Install it again with PARALINGAM_CUDA_ARCH set to the card's compute",
                  "capability. Under 7.5 that takes a toolkit before CUDA 13, and under 6.0 only",
                  "the CPU can be used."),
  device_memory = "Close other programs that use the card, or use fewer rows or variables.",
  forked = "Use fresh processes, as `future::plan(\"multisession\")` does.",
  wrong_result = "Check the card and its driver, and report this if they are sound.",
  device_failed = "Restart R before using the GPU again.",
  memory = "Free some memory and try again."
)

# For the classes of an error. A handler of `cuda_device_failed` also gets the particular failures.
device_causes <- function(failure) {
  particular <- c("driver_mismatch", "compat_unsupported", "system_not_ready", "not_started",
                  "device_busy")
  paste0("cuda_", c(failure$failure, if (failure$failure %in% particular) "device_failed"))
}
