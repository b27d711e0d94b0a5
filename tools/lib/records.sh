# shellcheck shell=bash
# The records of runs that CI does not repeat. Sourced, with $root set. Needs no R.

hash_of_files() { LC_ALL=C sort | xargs sha256sum | sha256sum | cut -c 1-16; }

record=$root/inst/bench/gpu-record.txt

# Of the sources that decide what the GPU computes, and how fast.
gpu_sources_hash() (
  cd "$root/src/core" || exit
  find common cuda order fit/gpu.* fit/order_tables.* -type f \
    \( -name '*.h' -o -name '*.cpp' -o -name '*.cu' -o -name '*.cuh' -o -name '*.txt' \) |
    hash_of_files
)

platform_record=$root/inst/bench/platforms.txt

# Of the sources and build files that the checks of other platforms compile.
core_sources_hash() (
  cd "$root" || exit
  { find src -type f \( -name '*.h' -o -name '*.cpp' \); ls configure.win src/Makevars.{in,win}; } |
    hash_of_files
)
