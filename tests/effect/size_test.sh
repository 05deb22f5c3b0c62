#!/usr/bin/env bash
# size_test.sh PROGRAM KILOBYTES: a program that uses only effects runs, links nothing of the scene,
# draw or io layers, and stays under its ceiling when stripped.
set -euo pipefail
program=$1 ceiling=$(($2 * 1000))
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

NODEVICE_SELECT=1 "$program" >"$work/picture.pam"
[[ $(head -c 2 "$work/picture.pam") == P7 ]]

nm --demangle "$program" >"$work/symbols"
grep -q 'weft::Encoder::submit' "$work/symbols"
foreign='weft::(Scene|GpuScene|RenderQueue|Camera|Material|Renderer|RenderPipeline|load|save|writeFile)'
if grep -E "$foreign|shaders::(draw|modules)" "$work/symbols"; then
  echo "it links code that effects do not need"
  exit 1
fi

strip -o "$work/stripped" "$program"
size=$(wc -c <"$work/stripped")
echo "$size bytes, of $ceiling allowed"
((size <= ceiling))
