// What configure.win compiles, to learn whether the wide kernels can be built.
using Wide [[gnu::vector_size(64)]] = float;

__attribute__((target("avx512f"))) void square(Wide* values) { *values *= *values; }
