#!/usr/bin/env bash
# window_test.sh PROGRAM, under an X server of its own: opens `weft effect`, and checks the pixels on
# screen as the window is resized and the shader is edited, broken and mended.
set -euo pipefail
weft=$1
work=$(mktemp -d)
cd "$work"
pid=""
trap '[[ -z $pid ]] || kill "$pid"; rm -rf "$work"' EXIT

# save COLOR writes an effect whose line 5 returns it. Like many editors, it renames a new file.
save() {
  cat >new <<END
#include "part.wgsl"
var<uniform> resolution: vec2f;
var<uniform> mouse: vec4f;
@fragment fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
  return $1;
}
END
  mv new live.wgsl
}

# A field of the screenshot's header, by its offset.
field() { echo $(($(od -An -tu4 --endian=big -j "$1" -N 4 shot.xwd))); }

# shows X Y R,G,B
shows() {
  local blue green red
  xwd -silent -id "$window" -out shot.xwd
  local offset=$(($(field 0) + 12 * $(field 76) + $2 * $(field 48) + $1 * $(field 44) / 8))
  read -r blue green red < <(od -An -tu1 -j "$offset" -N 3 shot.xwd)
  seen=$red,$green,$blue
  [[ $seen == "$3" ]]
}

soon() {
  local deadline=$((SECONDS + 30))
  until "$@"; do
    if ((SECONDS > deadline)); then
      echo "never: $* (the last pixel was ${seen-none})"
      cat log
      exit 1
    fi
    sleep 0.1
  done
}

find_window() { window=$(xdotool search --onlyvisible --name live.wgsl); }
title_has() { [[ $(xdotool getwindowname "$window") == *"$1"* ]]; }

echo 'const blue = 0.0;' >part.wgsl
save 'vec4f(resolution.x / 255, step(0.5, input.uv.y), blue, 1)'
"$weft" effect live.wgsl --size 128x64 --fps 20 2>log &
pid=$!
soon find_window
soon shows 5 5 128,255,0
soon shows 5 60 128,0,0

xdotool windowsize "$window" 200 150
soon shows 199 70 200,255,0
soon shows 199 149 200,0,0

save 'vec4f(mouse.xy / 255, blue, 1)'
xdotool mousemove --window "$window" 30 50
soon shows 5 5 30,100,0
echo 'const blue = 1.0;' >part.wgsl
soon shows 5 5 30,100,255

save 'vec4f(1, 1, 1, 1) +'
soon grep -q '^live.wgsl:5:29: ' log
soon title_has 'live.wgsl:5:29: '
save 'input.uv'
soon grep -q '^live.wgsl:5:10: ' log
# The last good shader still runs, and still follows the mouse.
xdotool mousemove --window "$window" 40 50
soon shows 5 5 40,100,255

save 'vec4f(1, 0, 1, 1)'
soon shows 5 5 255,0,255

xdotool windowfocus --sync "$window" key Escape
wait "$pid"
pid=""
