# Downloads into $INSTALLS. Each install is made once, and again when its recipe changes.

CACHE=${KEYPROBE_WAREHOUSE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/keyprobe/warehouses}
INSTALLS=$(realpath -m "$CACHE/install")

fail() {
  echo "warehouse: $*" >&2
  exit 1
}

# Prints a variable of the test suite, for a shell to evaluate.
variable() {
  printf 'export %s=%q\n' "$1" "$2"
}

require_program() {
  command -v "$1" >/dev/null || fail "$1 is not on PATH. $2"
}

# install_once NAME RECIPE COMMAND...: runs COMMAND with the install's folder as its first
# argument. The recipe is recorded last, so an interrupted install is made again.
install_once() {
  local folder=$INSTALLS/$1 recipe=$2 installer=$3
  shift 3
  if [[ -f $folder/.recipe && $(<"$folder/.recipe") == "$recipe" ]]; then return; fi
  echo "Installing $folder" >&2
  rm -rf "${folder:?}"
  mkdir -p "$INSTALLS"
  "$installer" "$folder" "$@" >&2
  echo "$recipe" >"$folder/.recipe"
}

create_conda_environment() {
  require_program micromamba "Install it from https://mamba.readthedocs.io."
  micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@"
}

# install_from_conda NAME PACKAGE...
install_from_conda() {
  local name=$1
  shift
  install_once "$name" "$*" create_conda_environment "$@"
}
