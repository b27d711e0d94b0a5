# shellcheck shell=bash
# Sourced after setup.sh. Puts CUDA toolkits in the cache, as cuda, cuda-12.0 and cuda-11.8.

# need_conda NAME ARGUMENT...
need_conda() {
  [ "$(cat "$cache/$1/packages" 2> /dev/null)" = "${*:2}" ] && return
  command -v micromamba > /dev/null || die "Please install micromamba."
  rm -rf "${cache:?}/$1"
  quietly "conda-$1" micromamba create -y -p "$cache/$1" --override-channels -c conda-forge "${@:2}"
  echo "${*:2}" > "$cache/$1/packages"
}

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
