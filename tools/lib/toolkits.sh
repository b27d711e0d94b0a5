# shellcheck shell=bash
# Sourced after setup.sh. Puts a current R in the cache, and CUDA toolkits as cuda, cuda-12.0 and
# cuda-11.8.

# need_conda NAME ARGUMENT...
need_conda() {
  [ "$(cat "$cache/$1/packages" 2> /dev/null)" = "${*:2}" ] && return
  command -v micromamba > /dev/null || die "Please install micromamba."
  rm -rf "${cache:?}/$1"
  quietly "conda-$1" micromamba create -y -p "$cache/$1" --override-channels -c conda-forge "${@:2}"
  echo "${*:2}" > "$cache/$1/packages"
}

need_current_r() {
  need_conda current-r r-base=4.5 'r-igraph>=2' r-{rcpp,rcppeigen,cli,rlang,parallelly,generics} \
    r-{future,progressr,withr,testthat,callr,ps,knitr,rmarkdown,mass,matrix,survival} \
    r-{bnlearn,dagitty,lavaan,haven,data.table,tibble,bit64,mice,ggplot2}
}

with_current_r() { env -u R_LIBS R_LIBS_USER=none micromamba run -p "$cache/current-r" "$@"; }

need_toolkits() {
  need_conda cuda cuda-nvcc-tools cuda-nvcc-impl cuda-nvcc-dev_linux-64 cuda-cudart-static \
    cuda-cudart-dev cuda-cccl cuda-version=13.0
  need_conda cuda-12.0 --no-deps cuda-nvcc-{tools,impl,dev_linux-64}=12.0 \
    cuda-{cudart-dev,cudart-static,cccl}_linux-64=12.0 cuda-cccl-impl=2.0
  need_programs g++-11
  [ -f "$cache/cuda-11.8/bin/nvcc.profile" ] && return
  rm -rf "$cache/cuda-11.8"
  apt_is_usable || die "nvcc 11.8 needs apt."
  quietly cuda-11.8 "$root/tools/lib/unpack-cuda-11.8" "$cache/cuda-11.8"
}
