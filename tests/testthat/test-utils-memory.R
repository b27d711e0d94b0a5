test_that("the limit of a control group is the least on its path", {
  root <- withr::local_tempdir()
  dir.create(file.path(root, "job", "step"), recursive = TRUE)
  writeLines("4000", file.path(root, "job", "memory.max"))
  writeLines("max", file.path(root, "job", "step", "memory.max"))
  expect_identical(control_group_limit(withr::local_tempfile(lines = "0::/job/step"), root), 4000)
  expect_identical(control_group_limit(withr::local_tempfile(lines = "0::/"), root), Inf)
  expect_identical(control_group_limit(file.path(root, "absent"), root), Inf)
})

test_that("a refusal says how much memory is needed", {
  expect_refusal(fail_memory(7.46e9, "Use fewer variables.", 2e9), "memory")
  expect_refusal(fail_memory(7.46e9, "Use fewer variables."), "memory")
})

test_that("version 1 of control groups has its limit in a tree of its own", {
  root <- withr::local_tempdir()
  dir.create(file.path(root, "memory", "slurm", "job"), recursive = TRUE)
  writeLines("9223372036854771712", file.path(root, "memory", "memory.limit_in_bytes"))
  writeLines("3000", file.path(root, "memory", "slurm", "job", "memory.limit_in_bytes"))
  listing <- withr::local_tempfile(lines = c("5:cpu,cpuacct:/", "4:memory:/slurm/job", "0::/"))
  expect_identical(control_group_limit(listing, root), 3000)
})

test_that("draws past the memory are refused at once", {
  fit <- paralingam(simulated(1, 300, 30)$data)
  expect_error(simulate(fit, 2e9), class = "paralingam_error_memory")
  expect_error(bootstrap_lingam(fit, 2e9), class = "paralingam_error_memory")
  expect_error(simulate_lingam(2e9, 1000), class = "paralingam_error_memory")
})
