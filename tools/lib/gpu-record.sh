# shellcheck shell=bash
# Sourced, with $root set. Needs no R.

record=$root/inst/bench/gpu-record.txt

# Of the sources that decide what the GPU computes, and how fast.
gpu_sources_hash() (
  cd "$root/src/core" || exit
  find common cuda order fit/gpu.* fit/order_tables.* -type f \
    \( -name '*.h' -o -name '*.cpp' -o -name '*.cu' -o -name '*.cuh' -o -name '*.txt' \) |
    LC_ALL=C sort | xargs sha256sum | sha256sum | cut -c 1-16
)
