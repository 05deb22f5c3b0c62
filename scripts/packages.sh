# shellcheck shell=bash disable=SC2034
# The Debian 12 packages that Weft needs, by purpose.

build_tools=(g++ cmake ninja-build pkg-config ccache)
fetch_tools=(ca-certificates curl unzip jq)
driver=(mesa-vulkan-drivers libvulkan1)
# An installation, and each package, carries the licence notice of each of these.
libraries=(
  libglm-dev libfmt-dev libcli11-dev nlohmann-json3-dev
  libdraco-dev libmeshoptimizer-dev
  libspng-dev libturbojpeg0-dev libwebp-dev libopenexr-dev libstb-dev libdeflate-dev
  libglfw3-dev libx11-dev libimgui-dev fonts-roboto-unhinted
)

# What a project that uses an installed Weft needs; libweft-dev depends on these.
for_consumers=(
  pkg-config libglm-dev libfmt-dev libdraco-dev libmeshoptimizer-dev
  libspng-dev libturbojpeg0-dev libwebp-dev libopenexr-dev libdeflate-dev
)

for_build=("${build_tools[@]}" "${fetch_tools[@]}" "${driver[@]}" "${libraries[@]}")
for_test=(
  libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev libcmark-dev
  xvfb xauth xdotool x11-apps x11-utils opencolorio-tools ffmpeg
)
# Node from another source brings its own npm, and conflicts with Debian's.
javascript=()
command -v npm >/dev/null || javascript=(nodejs npm)
for_bench=("${javascript[@]}")
for_lint=(clang-format-19 clang-tidy-19 shellcheck git "${javascript[@]}")
for_package=(patchelf dpkg-dev file)
for_test+=(clang-19 git "${for_package[@]}")
for_fuzz=(clang-19 libclang-rt-19-dev)
