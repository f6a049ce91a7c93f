#!/bin/bash
# Measures what the checks add to an Error Prone compile, and how their time grows. Prints Markdown.
#
#   mvn -pl exec-errorprone-check -am -DskipTests package
#   benchmarks/lint/run.sh overhead [group:artifact:version [rounds [Error Prone flags]]]
#   benchmarks/lint/run.sh scaling
#   benchmarks/lint/run.sh project
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
cache=$here/target
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
dependency=org.apache.maven.plugins:maven-dependency-plugin:3.11.0

# Puts a library's jars in $cache/<coordinate>/lib.
fetch() {
  IFS=: read -r group artifact release <<<"$1"
  directory=$cache/$artifact-$release
  [ -d "$directory/lib" ] || mvn -B -q -f "$here/pom.xml" "$dependency:copy-dependencies" \
    -Dgroup="$group" -Dlibrary="$artifact" -Drelease="$release" -DoutputDirectory="$directory/lib" >&2
}

gson=$(sed -n '/<artifactId>gson</{n;s/.*<version>\(.*\)<.*/\1/p}' "$root/exec-errorprone-check/src/javac/pom.xml")
fetch "com.google.code.gson:gson:$gson"
json=$directory/lib/gson-$gson.jar
fetch "com.google.errorprone:error_prone_core:$(sed -n 's/.*<errorprone.version>\(.*\)<.*/\1/p' "$root/pom.xml")"
plugin=("$root"/exec-errorprone-check/target/exec-errorprone-check-*[0-9T].jar)
[ -f "${plugin[0]}" ] || { echo "Build the plugin first: mvn -pl exec-errorprone-check -am -DskipTests package" >&2; exit 1; }
mapfile -t access < <(grep '^--add' "$root/.mvn/jvm.config")
table=("$java" "${access[@]}" -cp "$directory/lib/*:$json:${plugin[0]}")
"${java}c" -proc:none -d "$cache/classes" "${access[@]:0:10}" -cp "$directory/lib/*" "$here"/*.java
table[-1]+=":$cache/classes"

case ${1:-} in
  overhead)
    library=${2:-org.apache.hadoop:hadoop-common:3.5.0}
    IFS=: read -r _ artifact release <<<"$library"
    directory=$cache/$artifact-$release
    if [ ! -d "$directory/lib" ]; then
      mvn -B -q -N -f "$root/pom.xml" "$dependency:unpack" -Dartifact="$library:jar:sources" \
        -DoutputDirectory="$directory/src" -Dmdep.overWriteReleases >&2
      # Its own POM also names the dependencies that are only provided, which its sources need.
      mvn -B -q -N -f "$root/pom.xml" "$dependency:copy" -Dartifact="$library:pom" -DoutputDirectory="$directory" >&2
      mvn -B -q -N -f "$directory/$artifact-$release.pom" "$dependency:copy-dependencies" \
        -DincludeScope=compile -DoutputDirectory="$directory/lib" >&2
    fi
    "${table[@]}" LintTable overhead "$directory" "${3:-3}" "${4:-}"
    ;;
  scaling) "${table[@]}" LintTable scaling "$cache" ;;
  project) "${table[@]}" ProjectGrowth "$cache" ;;
  *) sed -n '2,7s/^# \?//p' "$0" >&2; exit 2 ;;
esac
