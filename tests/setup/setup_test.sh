#!/usr/bin/env bash
# Tests the set-up scripts against local archives and stand-ins, so it installs and downloads nothing.
set -euo pipefail
project=$(realpath "$(dirname "$0")/../..")
fetch=$project/scripts/fetch-wgpu-native
top=$(mktemp -d)
trap 'rm -rf "$top"' EXIT

# Each case gets a folder with a space in its name, a release archive, and a PATH on which there is
# no package manager and no curl.
prepare() {
  local tool
  mkdir -p "$top/case $1"/{bin,release/include/webgpu,release/lib}
  cd "$top/case $1"
  touch release/include/webgpu/{webgpu,wgpu}.h release/lib/libwgpu_native.{so,a}
  (cd release && cmake -E tar cf "$top/release.zip" --format=zip include lib)
  digest=$(cmake -E sha256sum "$top/release.zip" | cut -d ' ' -f 1)
  for tool in bash cat cmake cp cut dirname env find grep jq ln ls mkdir mktemp mv realpath rm sort \
    touch uname unzip chmod; do
    ln -s "$(type -P $tool)" bin/
  done
  real_curl=$(type -P curl)
  PATH=$PWD/bin
}

stand_in() {
  { echo '#!/usr/bin/env bash' && cat; } >"bin/$1"
  chmod +x "bin/$1"
}

# fails TEXT COMMAND...
fails() {
  if "${@:2}" &>output; then return 1; fi
  grep -F -- "$1" output
}

holds_only_the_library_and_headers() {
  [[ $(cd "$1" && find include lib -type f | LC_ALL=C sort) == \
    $'include/webgpu/webgpu.h\ninclude/webgpu/wgpu.h\nlib/libwgpu_native.so' ]]
}

test_an_archive_with_the_right_digest_is_unpacked() {
  ln -s "$real_curl" bin/
  "$fetch" deps/wgpu "file://$top/release.zip" "$digest"
  holds_only_the_library_and_headers deps/wgpu
  fails "exists" "$fetch" deps/wgpu "file://$top/release.zip" "$digest"
}

test_a_wrong_digest_or_missing_archive_leaves_nothing() {
  ln -s "$real_curl" bin/
  fails "has SHA-256 $digest, not 00" "$fetch" deps/wgpu "file://$top/release.zip" 00
  fails "cannot download" "$fetch" deps/wgpu "file://$top/absent.zip" "$digest"
  [[ -z $(ls deps) ]]
}

test_when_conda_fails_the_release_is_held_to_its_pinned_digest() {
  stand_in conda <<<'exit 1'
  stand_in curl <<<"cp '$top/release.zip' \"\${@: -2:1}\""
  fails "-release.zip has SHA-256 $digest, not " "$fetch" deps/wgpu
}

test_conda_gives_the_library_and_notices_but_not_its_runtime() {
  mkdir -p environment/conda-meta unpacked/info/licenses
  cp -R release/include/webgpu environment/include
  cp -R release/lib environment/lib
  touch environment/lib/libstdc++.so.6 unpacked/info/licenses/THIRDPARTY.yml
  echo '{"extracted_package_dir": "unpacked"}' >environment/conda-meta/wgpu-native-27.json
  stand_in mamba <<'END'
while [[ $1 != --prefix ]]; do shift; done
cp -R environment "$2"
END
  "$fetch" deps/wgpu
  holds_only_the_library_and_headers deps/wgpu
  [[ -f deps/wgpu/licenses/THIRDPARTY.yml ]]
}

# Every package but libglm-dev is installed, and so is wgpu-native.
pretend_to_be_debian() {
  stand_in dpkg-query <<<'[[ $* != *libglm-dev ]] && echo installed'
  stand_in apt-get <<<'echo "$*" >>apt.log'
  stand_in sudo <<<'"$@"'
  export WgpuNative_ROOT=$PWD/release
}

test_only_missing_packages_are_installed() {
  pretend_to_be_debian
  "$project/scripts/install-deps" test | grep 'apt-get: libglm-dev$'
  grep -x 'install .*recommends libglm-dev' apt.log
}

test_a_check_names_the_remedy_and_installs_nothing() {
  pretend_to_be_debian
  fails "make deps" "$project/scripts/install-deps" --check
  grep libglm-dev output
  [[ ! -e apt.log ]]
}

test_other_systems_get_a_list() {
  WgpuNative_ROOT=$PWD/release "$project/scripts/install-deps" test | grep 'no apt.*libglm-dev.*xvfb'
}

passed=0 failed=0
for name in $(compgen -A function test_); do
  # As a condition, the subshell would ignore `set -e`.
  set +e
  (
    set -e
    prepare "$name"
    "$name"
  ) &>"$top/log"
  status=$?
  set -e
  if ((status == 0)); then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    echo "FAILED $name"
    cat "$top/log"
  fi
done
echo "$passed passed, $failed failed"
((failed == 0))
