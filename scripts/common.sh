# Sourced by the other scripts. Sets ROOT to the checkout and JAVA_HOME to a JDK 25 or later, or exits saying what
# to install.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

fail() {
  echo "$*" >&2
  exit 1
}

# Prints the feature release of the JDK in a directory, or 0 if there is none.
jdk_release() {
  local release=
  if [[ -x $1/bin/javac && -r $1/release ]]; then
    release=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release")
  fi
  echo "${release:-0}"
}

find_jdk() {
  local candidate on_path=
  if command -v javac > /dev/null; then
    on_path=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")
  fi
  for candidate in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    ~/.sdkman/candidates/java/* ~/.jdks/*; do
    if [[ -n $candidate ]] && (($(jdk_release "$candidate") >= 25)); then
      echo "$candidate"
      return
    fi
  done
  return 1
}

JAVA_HOME=$(find_jdk) || fail "No JDK 25 or later was found, and the build needs one. Install one (Eclipse Temurin, \
or your system's openjdk-25-jdk package), or set JAVA_HOME to it."
export JAVA_HOME

# Runs Maven on the whole checkout.
maven() {
  command -v mvn > /dev/null || fail "Maven was not found. Install Maven 3.10 or later."
  local options="--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -Djansi.noreset=true"
  (cd "$ROOT" && MAVEN_OPTS="$options ${MAVEN_OPTS:-}" mvn --batch-mode --no-transfer-progress "$@")
}

# Packages one module and those that it needs, without tests. Prints only errors, to standard error.
build() {
  maven --quiet -DskipTests --projects "$1" --also-make package >&2
}
