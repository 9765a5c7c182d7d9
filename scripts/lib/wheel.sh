# shellcheck shell=bash
# What scripts/build-wheel and scripts/test share. Source packages.sh and build.sh first.

# shellcheck disable=SC2034 # Read by the scripts that source this.
wheel_dir=${build_dir:?}/wheel

# require_python_packages FOLDER CONDA_NAMES PIP_NAMES makes an environment with them, unless that was done before.
# Debian 12 has no nanobind. From Python 3.12 on, one wheel serves every later version.
require_python_packages() {
  local folder=$1 conda_names pip_names
  [[ $(cat "$folder/packages" 2>/dev/null) != "$2" ]] || return 0
  read -ra conda_names <<<"$2"
  read -ra pip_names <<<"$3"
  rm -rf "$folder"
  echo "Installing into $folder: $2" >&2
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge python=3.12 pip \
      "${conda_names[@]}" >&2
  else
    require_packages python3-dev python3-venv
    /usr/bin/python3 -m venv "$folder"
    "$folder/bin/python" -m pip install --quiet "${pip_names[@]}" >&2
  fi
  echo "$2" >"$folder/packages"
}
