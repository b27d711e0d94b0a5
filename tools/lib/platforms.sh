# shellcheck shell=bash
# Sourced by the checks of other platforms, which run on x86-64 Linux.

source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
source "$root/tools/lib/toolkits.sh"
source "$root/tools/lib/records.sh"

# Between them these call every kernel, which tools/arm-check makes sure of.
quick_tests=(reference_tables small_hard_cases kernel tabled_ screens_stay_within
  screens_and_settling long_paths tied_entrants tanh_is factors_multiply plain_test waves_are
  every_score every_additive_score anchored_score the_pool_runs threads_change_no_bit)

export PARALINGAM_REFERENCE_TABLES=$root/build/reference-tables.bin

# Users of these platforms have a current R and CRAN's packages, so those give the headers.
current_r_value() { with_current_r Rscript -e "cat($1)"; }
current_headers() { current_r_value "system.file('include', package = '$1')"; }

prepare_platform() {
  need_r
  need_current_r
  need_r_packages MASS survival
  PARALINGAM_CUDA=no install_package
  Rscript "$root/tools/lib/write-reference-tables.R" "$root/tests/testthat/fixtures" \
    "$PARALINGAM_REFERENCE_TABLES"
}

# build_core VARIANT PROGRAM SETTING...: warnings are errors.
build_core() {
  quietly "build-$1" make -C "$root/tests/core" VARIANT="$1" EIGEN="$(current_headers RcppEigen)" "${@:3}" \
    "../../build/$1/$2"
}

# record_platform NAME TOOLS: for the README. A run without the public tables is not recorded.
record_platform() {
  echo "$1: passed, with $2"
  [ -n "${PARALINGAM_TEST_DATA:-}" ] || { echo "Not recorded: set PARALINGAM_TEST_DATA."; return; }
  { grep -sv "^$1	" "$platform_record" || true; printf '%s\t%s\t%s\n' "$1" "$(core_sources_hash)" "$2"; } |
    sort -o "$platform_record"
  echo "Run tools/readme to say so."
}
