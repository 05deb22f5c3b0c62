#!/usr/bin/env bash
# package_test.sh CASE uses Weft from outside the checkout, by one of the routes of
# docs/installing.md. CMakeLists.txt here sets the variables in capitals.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
project=$(realpath "$here/../..")
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
trap 'echo "Line $LINENO failed: $BASH_COMMAND"' ERR
set -E
cd "$work"
[[ -x $CCACHE ]] || CCACHE=""

# never COMMAND...: unlike `!`, this stops the script.
never() {
  if "$@"; then return 1; fi
}

needs() {
  type "$@" >/dev/null || exit 77
}

# Installs in one place and moves to `prefix`, which has a space in its name.
install_and_move() {
  local component
  for component in runtime development; do
    cmake --install "$BUILD" --component $component --prefix "$work/first" >/dev/null
  done
  prefix="$work/moved here"
  mv first "$prefix"
}

# configure SOURCE OPTION...
configure() {
  cmake -S "$1" -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON --no-warn-unused-cli "${@:2}"
}

# loads_wgpu_from PROGRAM FOLDER: the system may have a copy too, which would hide a fault.
loads_wgpu_from() {
  [[ $(ldd "$1" | grep -F 'libwgpu_native.so => ') == *"=> $2/"* ]]
}

# The card's colour, (0.5, 0.1, 0.02), in sRGB.
check_program() {
  loads_wgpu_from "$1/bin/weft" "$1"
  "$1/bin/weft" render "$here/card.gltf" --size 64x64 --samples 1 --set tonemap=none -o card.png
  "$EXPECT_CENTRE" card.png 188 89 39
}

# Builds the configured starter project, and runs it as its own users would get it.
check_starter() {
  jq --raw-output '.[] | select(.file | endswith("starter/main.cpp")).command' \
    build/compile_commands.json | grep -F -- -std= >flags
  never grep -E -- ' -W|wgpu|webgpu|imgui|GLFW' flags
  never grep -iE '^(glfw|.*imgui|CLI11|GTest|rapidcheck|benchmark).*_(DIR|FOUND|LIBRARY)' \
    build/CMakeCache.txt
  cmake --build build
  cmake --install build --prefix "$work/shipped"
  [[ $(cd shipped && find . -type f | sort) == $'./bin/starter\n./lib/libwgpu_native.so' ]]
  loads_wgpu_from shipped/bin/starter "$work/shipped"
  never grep -E 'glfw|X11' < <(ldd shipped/bin/starter)
  # The card's luminance is 0.179, and the default tone map takes 0.04 off: 104 in sRGB.
  build/starter "$here/card.gltf" grey.png
  "$EXPECT_CENTRE" grey.png 104 104 104
}

check_notices() {
  local name
  # shellcheck source=scripts/packages.sh
  source "$project/scripts/packages.sh"
  for name in "${libraries[@]}" wgpu-native/{wgpu-native,webgpu-headers}; do
    [[ -s $1/$name.txt ]]
  done
}

test_installed() {
  install_and_move
  never grep -rF -e "$project" -e "$BUILD" -e "$work/first" --include '*.cmake' "$prefix"
  check_program "$prefix"
  cp -R "$prefix/share/doc/weft/examples/starter" .
  configure starter -DCMAKE_PREFIX_PATH="$prefix"
  check_starter
  loads_wgpu_from build/starter "$prefix"
}

# With the other compiler, and as on a system that has no codecs.
test_effects_only() {
  needs clang++-19
  install_and_move
  mkdir user
  cat >user/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(user CXX)
find_package(weft REQUIRED COMPONENTS \${PARTS})
add_executable(rings "$project/examples/effects/direct.cpp")
target_link_libraries(rings weft::effect)
END
  CXX=clang++-19 configure user -DCMAKE_PREFIX_PATH="$prefix" -DPARTS=effect \
    -DCMAKE_DISABLE_FIND_PACKAGE_{draco,meshoptimizer,OpenEXR,PkgConfig}=ON
  cmake --build build
  build/rings >rings.pam
  # The last pixel: (1, 0.6, 0.2) * (0.5 + 0.5 sin(60 * 0.7043 - 1)).
  read -r red green blue _ < <(tail -c 4 rings.pam | od -An -tu1)
  ((red > 72 && red < 78 && green > 42 && green < 48 && blue > 12 && blue < 18))

  never configure user -DPARTS=efect &>output
  grep 'has no weft::efect' output
}

test_fetched() {
  # A repository with the checkout as it stands.
  local git=(git --git-dir "$work/weft.git" --work-tree "$project") url=file://$work/weft.git
  git init --quiet --bare --initial-branch main weft.git
  "${git[@]}" add --all
  "${git[@]}" -c user.name=test -c user.email=test -c commit.gpgsign=false commit -qm Snapshot
  cp -R "$project/examples/starter" .

  # Only Weft's own targets get these, which make their commands a checkout's.
  if [[ -n $CCACHE ]]; then
    echo "set(CMAKE_COMPILE_WARNING_AS_ERROR ON)"
    echo "set(CMAKE_CXX_COMPILER_LAUNCHER \"$here/share_cache.sh\")"
  fi >like_a_checkout.cmake
  configure starter -DWEFT_URL="$url" -DCMAKE_PROJECT_weft_INCLUDE="$work/like_a_checkout.cmake" \
    -DCMAKE_BUILD_TYPE="$BUILD_TYPE" -DCMAKE_CXX_FLAGS_RELEASE="$RELEASE_FLAGS" \
    -DWgpuNative_LIBRARY="$WGPU_LIBRARY" -DWgpuNative_INCLUDE_DIR="$WGPU_HEADERS"
  mv build/_deps/weft-build build/_deps/weft-src/build
  ln -s weft-src/build build/_deps/weft-build
  ln -s "$project/.deps" build/_deps/weft-src/

  never grep -E '"file": .*/weft-src/(app|bench|examples|tests)/' build/compile_commands.json
  CHECKOUT=$project check_starter
}

# A stand-in for the conda client hands over the copy that this build uses.
test_missing_wgpu() {
  mkdir -p user bin conda/{conda-meta,include,lib} unpacked/info/licenses
  cp "$WGPU_HEADERS"/{webgpu,wgpu}.h conda/include/
  cp "$WGPU_LIBRARY" conda/lib/
  echo "{\"extracted_package_dir\": \"$work/unpacked\"}" >conda/conda-meta/wgpu-native-27.json
  cat >bin/micromamba <<END
#!/usr/bin/env bash
while [[ \$1 != --prefix ]]; do shift; done
cp -R "$work/conda" "\$2"
END
  chmod +x bin/micromamba
  PATH=$work/bin:$PATH

  # This project can find no library outside the work folder, and so no codec either.
  cat >user/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(user CXX)
set(CMAKE_FIND_ROOT_PATH "$work")
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(WEFT_BUILD_IO OFF)
add_subdirectory("$project" weft)
END

  never configure user -DWEFT_FETCH_WGPU_NATIVE=OFF &>output
  grep WgpuNative_ROOT output
  configure user -UWEFT_FETCH_WGPU_NATIVE
  grep -F "WgpuNative_LIBRARY:FILEPATH=$work/build/weft/" build/CMakeCache.txt
}

test_headers() {
  local compiler
  needs clang++-19
  install_and_move
  # Paths are relative, so that ccache knows an unchanged header.
  cd "$prefix/include"
  find weft -name '*.hpp' | while read -r header; do
    echo "#include <$header>" >"${header%.hpp}.cpp"
  done
  for compiler in "$CXX" clang++-19; do
    find weft -name '*.cpp' -print0 | xargs -0 -n 1 -P "$(nproc)" ${CCACHE:+"$CCACHE"} "$compiler" \
      -std=c++20 -fsyntax-only -Wall -Wextra -Wpedantic -Werror -I . -isystem weft/webgpu
  done
}

test_archive() {
  needs dpkg-query patchelf
  "$project/scripts/package" "$BUILD" "$VERSION" "$work/made"
  mkdir "un packed"
  tar --extract --file made/weft-*.tar.gz --directory "un packed"
  rm -r made
  check_program "$work/un packed/weft"
  check_notices "un packed/weft/licenses"
  # Only the C and C++ runtimes come from the system.
  ldd "un packed/weft/bin/weft" | grep -F ' => ' | grep -vF "=> $work/" >system
  never grep -vE '^\s*(libc|libm|libdl|librt|libpthread|libstdc\+\+|libgcc_s)\.so' system
}

# Unpacks them, since installing would change the system.
test_debian() {
  local package library owner
  needs dpkg-shlibdeps
  cpack --config "$BUILD/CPackConfig.cmake" -B made
  for package in made/*.deb; do dpkg-deb --extract "$package" root; done
  [[ $(cd made && echo ./*.deb) == ./libweft-dev_"$VERSION"_*.deb\ ./weft_"$VERSION"_*.deb ]]
  check_program "$work/root/usr"
  check_notices root/usr/share/doc/weft/licenses
  [[ -s root/usr/share/doc/weft/copyright && -s root/usr/share/doc/libweft-dev/copyright ]]

  dpkg-deb --field made/weft_*.deb Depends | tr , '\n' >depends
  for library in libvulkan.so.1 $(patchelf --print-needed root/usr/bin/weft | grep -v wgpu); do
    owner=$(dpkg-query --search "*-linux-gnu/$library" | head -n 1)
    grep -w -F "${owner%%:*}" depends
  done
  never grep -E 'glfw|x11|-dev' depends
  dpkg-deb --field made/libweft-dev_*.deb Depends | grep -F "weft (= $VERSION)"
  configure "$project/examples/starter" -DCMAKE_PREFIX_PATH="$work/root/usr"
}

"test_$1"
