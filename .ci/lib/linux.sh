# Shared by the scripts that try the linux engine on other C libraries and kernels.
# They source it from the project's root.

cache=${SAFEEXEC_CACHE:-$HOME/.cache/safe-exec}
mkdir -p "$cache"

# The tests that every such platform must pass, as arguments of JUnit's console launcher.
engine_tests=(--select-package dev.safeexec.contract
  --select-class dev.safeexec.internal.os.linux.DescriptorsTest
  --select-class dev.safeexec.internal.os.linux.TerminalTest
  --select-class dev.safeexec.internal.os.linux.DaemonsTest)

# install PACKAGE...: installs those Debian packages that are missing.
install() {
  if ! dpkg -s "$@" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
  fi
}

# conda NAME PACKAGE...: unpacks conda-forge's packages into $cache/NAME, once.
conda() {
  local home=$cache/$1
  shift
  if [ ! -e "$home/installed" ]; then
    rm -rf "$home"
    micromamba create -y -q -p "$home" --no-deps -c conda-forge "$@"
    touch "$home/installed"
  fi
}

# copy_jdk21 DIRECTORY: makes a copy that can be altered.
copy_jdk21() {
  conda jdk21 openjdk=21
  rm -rf "$1"
  mkdir "$1"
  cp -rL "$cache"/jdk21/lib/jvm/{bin,conf,lib,release} "$1"
}

# use_loader JDK LOADER LIBRARY_PATH: has a JDK, and so its forks too, run on another C library.
use_loader() {
  local program
  for program in "$1/bin/java" "$1/lib/jspawnhelper"; do
    patchelf --force-rpath --set-rpath "$3" "$program"
    patchelf --set-interpreter "$2" "$program"
  done
}

# run_tests TITLE JDK 'REFUSED CALLS' JVM_OPTION...: runs the tests on the linux engine.
run_tests() {
  local title=$1 jdk=$2 refused
  read -ra refused <<<"$3"
  shift 3
  echo "== $title"
  gcc -Wall -Werror -o "$cache/refuse" .ci/lib/refuse.c
  (
    cd exec-api/target/contract-kit
    LC_ALL=C.UTF-8 "$cache/refuse" "${refused[@]}" -- "$jdk/bin/java" -Dsafeexec.engine=linux "$@" \
      -cp '*' @junit.args "${engine_tests[@]}"
  )
}
