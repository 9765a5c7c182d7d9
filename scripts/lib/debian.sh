# shellcheck shell=bash
# Fetches from Debian with package lists of its own, so the system's lists and packages stay as they are.

# with_private_apt TYPE SUITE COMMAND... runs the command in a scratch folder. In it, `apt_get` knows only that suite,
# and takes nothing to be installed. TYPE is deb or deb-src. DEBIAN_MIRROR names another mirror than the system's.
with_private_apt() (
  set -e
  local type=$1 suite=$2 mirror=${DEBIAN_MIRROR:-}
  shift 2
  if [[ -z $mirror ]] && grep -qsx ID=debian /etc/os-release; then
    # shellcheck disable=SC2016 # This is apt's variable.
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Identifier: Packages' 'Component: main' \
      "Release: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" | sed -n 1p)
  fi
  if [[ -z $mirror ]]; then
    echo "This needs packages of Debian's, and apt knows no mirror of it: set DEBIAN_MIRROR to the address of one." >&2
    exit 1
  fi
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch"
  chmod a+rwx .
  mkdir -p lists/partial archives/partial none
  : >status
  echo "$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >sources.list
  # shellcheck disable=SC2317 # The command calls it.
  apt_get() {
    apt-get -qq -o "Dir::Etc::SourceList=$scratch/sources.list" -o "Dir::Etc::SourceParts=$scratch/none" \
      -o "Dir::State::Lists=$scratch/lists" -o "Dir::State::status=$scratch/status" -o "Dir::Cache=$scratch" \
      -o Debug::NoLocking=1 -o APT::Sandbox::User=root "$@"
  }
  apt_get update --error-on=any
  "$@"
)

download_and_unpack() {
  local folder=$1 archive
  shift
  apt_get install --yes --download-only --no-install-recommends "$@"
  for archive in archives/*.deb; do dpkg-deb --fsys-tarfile "$archive" | tar -x --keep-directory-symlink -C "$folder"; done
}

# unpack_packages SUITE FOLDER PACKAGE... unpacks them and all that they need, unless that was done before. No
# package's scripts run.
unpack_packages() {
  local suite=$1 folder=$2
  shift 2
  [[ $(cat "$folder/packages" 2>/dev/null) != "$suite $*" ]] || return 0
  echo "Fetching from Debian $suite into $folder: $*" >&2
  mkdir -p "$folder"
  with_private_apt deb "$suite" download_and_unpack "$folder" "$@"
  echo "$suite $*" >"$folder/packages"
}

download_source() {
  apt_get source --download-only --tar-only "$2"
  rm -rf "$1.part"
  mkdir -p "$1.part"
  tar -xf "$2"_*.orig.tar.*z -C "$1.part" --strip-components=1
  mv "$1.part" "$1"
}

# unpack_source SUITE FOLDER PACKAGE unpacks its upstream source, unless the folder is there.
unpack_source() {
  [[ ! -d $2 ]] || return 0
  echo "Fetching the source package $3" >&2
  with_private_apt deb-src "$1" download_source "$2" "$3"
}
