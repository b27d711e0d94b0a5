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
