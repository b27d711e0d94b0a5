# shellcheck shell=bash
# Sourced by the tools. Installs what is missing: from apt where it can, and else from CRAN.
# R packages that apt lacks, and this package, go to libraries of our own.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/paralingam
logs=$root/build/logs
mkdir -p "$logs"
export MAKEFLAGS=${MAKEFLAGS:--j$(getconf _NPROCESSORS_ONLN)} PARALINGAM_DEBUG=${PARALINGAM_DEBUG:-no}

# The suggested packages that tests use. dagitty brings a JavaScript engine, so it is not fetched.
tested_with=(bit64 callr data.table ggplot2 haven lavaan limma MASS Matrix mice pcalg survival
  tibble SummarizedExperiment)

die() { echo "$*" >&2; exit 1; }

# quietly NAME COMMAND...: shows the output only if the command fails.
quietly() {
  local log=$logs/$1.log
  "${@:2}" > "$log" 2>&1 || { tail -n 60 "$log" >&2; echo "Failed: see $log" >&2; return 1; }
}

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi; }

apt_is_usable() {
  [ -n "${apt_is_updated:-}" ] && return
  command -v apt-get > /dev/null && as_root true 2> /dev/null || return 1
  as_root apt-get update > "$logs/apt-update.log" 2>&1 || true
  apt_is_updated=yes
}

apt_install() {
  echo "Installing $*" >&2
  quietly apt as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "$@"
}

# need_programs PROGRAM[=APT_PACKAGE]...
need_programs() {
  local entry programs=() packages=()
  for entry in "$@"; do
    command -v "${entry%=*}" > /dev/null || { programs+=("${entry%=*}"); packages+=("${entry#*=}"); }
  done
  [ ${#programs[@]} = 0 ] && return
  { apt_is_usable && apt_install "${packages[@]}"; } ||
    die "Please install ${programs[*]}. On Debian or Ubuntu: sudo apt-get install ${packages[*]}"
}

need_r() {
  need_programs Rscript=r-base-dev g++ make
  local version
  version=$(Rscript -e 'cat(R.version$major, R.version$minor, sep = ".")')
  library=$root/build/library-$version
  cran_library=$cache/library-$version
  mkdir -p "$library" "$cran_library"
  export R_LIBS=$library:$cran_library${R_LIBS:+:$R_LIBS}
}

packages_tool() { Rscript "$root/tools/lib/packages.R" "$root/DESCRIPTION" "$@"; }

# need_r_packages NAME...: Imports, LinkingTo and Suggests stand for those in DESCRIPTION.
need_r_packages() {
  [ -z "$(packages_tool missing "$@")" ] && return
  # Debian's packages serve only Debian's R.
  if [ "$(R RHOME)" = /usr/lib/R ] && apt_is_usable; then
    local packaged
    apt-cache pkgnames r- > "$logs/apt-names.log"
    packaged=$(packages_tool packaged "$logs/apt-names.log" "$@")
    # shellcheck disable=SC2086
    [ -z "$packaged" ] || apt_install $packaged || true
  fi
  local left
  left=$(packages_tool missing "$@")
  [ -z "$left" ] && return
  echo "Installing from CRAN: $left" >&2
  quietly cran packages_tool install "$cran_library" "$@" || true
  left=$(packages_tool missing "$@")
  [ -z "$left" ] || { echo "Not available for this R: $left" >&2; return 1; }
}

install_package() {
  need_r_packages Imports LinkingTo || die "See $logs/cran.log."
  local stamp=$library/paralingam/built-from
  local sources=("$root"/{DESCRIPTION,NAMESPACE,configure,R,inst,man,src})
  if [ -f "$stamp" ] && [ -z "$(find "${sources[@]}" -type f -newer "$stamp")" ]; then return; fi
  echo "Building paralingam into $library" >&2
  quietly install R CMD INSTALL --library="$library" "$root"
  touch "$stamp"
}

# copy_built_package FOLDER: with the objects that install_package left, which need no second build.
copy_built_package() {
  rm -rf "$1" && mkdir -p "$1"
  cp -a "$root"/{DESCRIPTION,NAMESPACE,LICENSE,configure,R,inst,src} "$1"
  rm -f "$1"/src/*.so
}

# install_copy FOLDER ARGUMENT...: builds FOLDER/paralingam into FOLDER/library.
install_copy() {
  copy_built_package "$1/paralingam" && mkdir -p "$1/library" &&
    R CMD INSTALL --no-docs --no-byte-compile --library="$1/library" "${@:2}" "$1/paralingam"
}

eigen_include() { Rscript -e 'cat(system.file("include", package = "RcppEigen"))'; }
