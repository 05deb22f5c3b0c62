#!/usr/bin/env bash
# A compiler launcher for the copy of Weft that FetchContent cloned. It compiles that copy as if it
# were built in its own build/, like a checkout, so that ccache has the answers already.
set -euo pipefail
source=$PWD/_deps/weft-src
arguments=("${@//"$PWD/_deps/weft-build"/"$source/build"}")
arguments=("${arguments[@]//"$CHECKOUT/.deps"/"$source/.deps"}")
cd "$source/build"
CCACHE_BASEDIR=$source exec "$CCACHE" "${arguments[@]#_deps/weft-build/}"
