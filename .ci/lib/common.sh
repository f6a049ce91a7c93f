# shellcheck shell=bash
# What the scripts for other platforms share. What they download stays in $cache.

project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${SAFEEXEC_CACHE:-$HOME/.cache/safe-exec}
mkdir -p "$cache"

# The tests that the linux engine must pass everywhere, as arguments of JUnit's console launcher.
engine_tests=(--select-package dev.safeexec.contract
  --select-class dev.safeexec.internal.os.linux.DescriptorsTest
  --select-class dev.safeexec.internal.os.linux.TerminalTest
  --select-class dev.safeexec.internal.os.linux.DaemonsTest)

# make_work: sets $work to a new directory, which goes when the script ends.
make_work() {
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  chmod 755 "$work" # Some tests change to another user.
}

# install_debs PACKAGE...: installs Debian's packages, unless all are there.
install_debs() {
  local installed apt=(apt-get -qq -o Acquire::Retries=3 -o DPkg::Lock::Timeout=300)
  installed=$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed || true)
  if [ "$installed" -lt $# ]; then
    "${apt[@]}" update >&2
    DEBIAN_FRONTEND=noninteractive "${apt[@]}" install -y --no-install-recommends "$@" >&2
  fi
}

# unpack_conda PLATFORM DIRECTORY PACKAGE...: unpacks conda-forge's packages, without their dependencies.
unpack_conda() {
  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba on the PATH, to download ${*:3} from conda-forge." >&2
    return 1
  fi
  rm -rf "$2"
  micromamba create -y -q --no-deps -c conda-forge --platform "$1" -p "$2" "${@:3}" >&2
}

# once DIRECTORY FUNCTION [FILE...]: has the function fill the directory, unless that has been done
# with these same files, and this one. A second caller waits for the first.
once() {
  local recipe
  recipe=$(cat "${BASH_SOURCE[0]}" "${@:3}" | sha256sum)
  {
    flock 9
    if [ "$(cat "$1.recipe" 2>/dev/null)" != "$recipe" ] || [ ! -d "$1" ]; then
      rm -rf "$1" "$1.recipe"
      mkdir "$1"
      "$2" "$1" 9>&-
      echo "$recipe" >"$1.recipe"
    fi
  } 9>"$1.lock"
}

# test_linux_engine PLATFORM JVM_OPTION...: runs $engine_tests through linux-java, on the kit in $work.
test_linux_engine() {
  echo "== The linux engine on $1"
  (cd "$work" && LC_ALL=C.UTF-8 "$project/.ci/lib/linux-java" "$1" -Dsafeexec.engine=linux "${@:2}" \
    -cp "$work/*" @junit.args "${engine_tests[@]}")
}
