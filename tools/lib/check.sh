# shellcheck shell=bash
# R CMD check, for .ci/run and tools/cran-check. Sourced after setup.sh, with $work set.

build_tarball() {
  (cd "$work" && rm -f paralingam_*.tar.gz && R_COMPILE_PKGS=0 quietly build R CMD build "$root")
  [ "$(stat -c %s "$work"/paralingam_*.tar.gz)" -lt 5000000 ] || die "The tarball is over 5 MB."
}

# check_tarball NAME COMMAND...: a note fails too, unless it is about the machine or a submission.
check_tarball() {
  local log=$work/$1/paralingam.Rcheck/00check.log
  rm -rf "${work:?}/$1" && mkdir -p "$work/$1/web/packages"
  # R asks CRAN's web site whether the suggested packages that are absent have been orphaned, and
  # mirrors need not serve that. Each is present in another set-up, and is checked there.
  Rscript -e 'saveRDS(data.frame(Package = "", Maintainer = "", MD5sum = ""), commandArgs(TRUE))' \
    "$work/$1/web/packages/packages.rds"
  _R_CHECK_FORCE_SUGGESTS_=false _R_CHECK_SYSTEM_CLOCK_=false _R_CHECK_CRAN_INCOMING_REMOTE_=false \
    PARALINGAM_TEST_REPORT="$work/$1/tests.csv" R_CRAN_WEB="file://$work/$1" quietly "check-$1" \
    "${@:2}" --as-cran --output="$work/$1" "$work"/paralingam_*.tar.gz
  if grep -E '(NOTE|WARNING|ERROR)$' "$log" | grep -vE '^Status|(incoming feasibility|package dependencies|installed package size|future file timestamps|compilation flags used|Rd cross-references) .*NOTE$'; then
    cat "$log"
    die "R CMD check is not clean."
  fi
  tail -n 1 "$log"
}

# Only Imports, testthat and what builds the vignettes can be loaded, and tests skip as on CRAN. R hides
# no package that lies in its own library, as all of conda's do, so this takes the system's R.
check_bare() {
  local package
  NOT_CRAN='' PARALINGAM_TEST_DATA='' _R_CHECK_DEPENDS_ONLY_=true _R_CHECK_NO_RECOMMENDED_=true \
    R_COMPILE_PKGS=0 check_tarball bare R CMD check --no-manual
  for package in ggplot2 pcalg survival; do
    grep -qE "$package}? (cannot be loaded|is not installed)" \
      "$work/bare/paralingam.Rcheck/tests/testthat.Rout" || die "$package was not hidden."
  done
}
