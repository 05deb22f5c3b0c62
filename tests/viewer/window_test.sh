#!/usr/bin/env bash
# window_test.sh PROGRAM DROP_FILE, under an X server of its own: drives `weft view` with the mouse
# and keys, and checks what is on screen and on disk. With SHOTS set, screenshots go to that folder.
#
# The picture is 240x480, so a metre is 120 pixels. It has a red square from y = 120 to 240 over a
# green one, and the panel is at its right. Places are in an ordinary display's pixels.
set -euo pipefail
weft=$1 drop_file=$2
squares=$(dirname "$(realpath "$0")")/squares.gltf
work=$(mktemp -d)
cd "$work"
pid=""
trap '[[ -z $pid ]] || kill "$pid"; rm -rf "$work"' EXIT

readonly black=0,0,0 red=255,0,0 green=0,255,0 blue=0,0,255 accent=236,178,76

# A field of the screenshot's header, by its offset.
field() { echo $(($(od -An -tu4 --endian=big -j "$1" -N 4 shot.xwd))); }

# shows X Y R,G,B
shows() {
  local b g r
  xwd -silent -id "$window" -out shot.xwd
  local offset=$(($(field 0) + 12 * $(field 76) + scale * ($2 * $(field 48) + $1 * $(field 44) / 8)))
  read -r b g r < <(od -An -tu1 -j "$offset" -N 3 shot.xwd)
  seen=$r,$g,$b
  [[ $seen == "$3" ]]
}

keep_shot() { [[ -z ${SHOTS-} ]] || xwd -silent -id "$window" -out "$SHOTS/$1.xwd"; }

soon() {
  local deadline=$((SECONDS + ${PATIENCE-120}))
  until "$@"; do
    if ((SECONDS > deadline)) || ! kill -0 "$pid"; then
      echo "line ${BASH_LINENO[-2]}: never: $* (the last pixel was ${seen-none})"
      tail log
      keep_shot failure
      exit 1
    fi
    sleep 0.1
  done
}

point() { xdotool mousemove --window "$window" $(($1 * scale)) $(($2 * scale)); }
click() { point "$1" "$2" && xdotool click 1; }
# drag BUTTON X Y X Y
drag() { point "$2" "$3" && xdotool mousedown "$1" && point "$4" "$5" && xdotool mouseup "$1"; }
keys() { xdotool key "$@"; }
enter() { xdotool type "$1" && keys Return; }
said() { grep -qF -- "$1" log; }
find_window() { window=$(xdotool search --onlyvisible --name "^$1 - Weft"); }
is_idle() { shows 256 462 104,200,140; }
shows_a_problem() { shows 20 30 72,26,28; }
not() { ! "$@"; }
# Like many editors, it renames a new file.
save() { cat >new && mv new "$1"; }

# start SCALE TITLE OPTION...
start() {
  scale=$1
  xprop -root -format RESOURCE_MANAGER 8s -set RESOURCE_MANAGER "Xft.dpi: $((96 * scale))"
  "$weft" view "${@:3}" --size $((240 * scale))x$((480 * scale)) --env none --config look.json 2>log &
  pid=$!
  soon find_window "$2"
  xdotool windowfocus --sync "$window"
}

quit() {
  keys ctrl+q
  wait "$pid"
  pid=""
}

# Prints where the camera is and what it looks at, in decimetres, by "Copy as options".
ask_camera() {
  local before
  before=$(grep -c '^Copied' log || true)
  click 500 168
  soon copied_more_than "$before"
  camera=$(grep '^Copied' log | tail -n 1 |
    awk -F '[ =,]' '{ for (i = 3; i <= 9; ++i) if (i != 6) printf "%d ", 10 * $i + ($i < 0 ? -.5 : .5) }')
}
copied_more_than() { (($(grep -c '^Copied' log) > $1)); }
camera_is() { ask_camera && seen=$camera && [[ $camera == "$* " ]]; }

# choose X Y INDEX opens a list and picks from it.
choose() { click "$1" "$2" && click "$1" $(($2 + 30 + 21 * $3)); }
front_camera() { choose 480 110 0 && soon shows 120 130 $red && soon shows 120 110 $black; }

# The processor time that the program has had, in hundredths of a second.
ticks() { awk '{ print $14 + $15 }' "/proc/$pid/stat"; }

test_the_camera() {
  drag 1 0 60 240 60
  soon camera_is -20 0 0 0 0 0
  front_camera
  drag 2 60 60 120 120
  soon camera_is -5 5 20 -5 5 0
  front_camera
  drag 3 0 60 480 60
  soon camera_is 0 0 20 20 0 20
  front_camera
  point 120 60
  xdotool click --repeat 2 4
  soon camera_is 0 0 15 0 0 0
  front_camera
  xdotool keydown s
  soon shows 120 130 $black
  xdotool keyup s
  choose 480 110 1
  soon shows 5 100 $red
  front_camera
}

# Two clicks are one double click only if nothing holds xdotool up between them.
centres_on_a_double_click() {
  point 144 264
  xdotool click --repeat 2 --delay 20 1
  ask_camera
  [[ $camera != "0 0 0 0 0 0 " ]]
}

test_picking() {
  click 100 200
  soon shows 100 200 $accent
  keep_shot picked
  keys Escape
  soon shows 100 200 $red
  soon centres_on_a_double_click
  soon camera_is 2 -2 20 2 -2 0
  keys Escape
  front_camera
}

test_variants_and_time() {
  choose 480 256 1
  soon shows 120 200 $blue
  choose 480 256 0
  soon shows 120 200 $red
  keys --repeat 15 Right
  soon shows 110 300 $black
  soon shows 230 300 $green
  keys space
  soon shows 170 300 $black
  keys space
  drag 1 58 450 0 450
  soon shows 62 300 $green
}

test_the_inspector() {
  keys ctrl+f
  enter 'background'
  click 500 140
  enter '#0000ff'
  soon shows 10 100 $blue
  keep_shot inspector

  keys ctrl+s
  enter 'saved.json'
  soon test -f saved.json
  grep -q '"background": "#0000ff"' saved.json
  "$weft" render scene.gltf --config saved.json --size 8x8 --samples 1 -o check.png

  echo mine >mine.json
  keys ctrl+s
  enter mine.json
  keys Return
  soon shows_the_warning
  keep_shot warning
  [[ $(<mine.json) == mine ]]
  click 340 290
  soon cmp -s mine.json saved.json

  # Red has a luminance of 0.2126, which is 127 in sRGB.
  keys ctrl+f
  enter grade.saturation
  click 480 140
  enter 0
  soon shows 120 200 127,127,127
  click 480 80
  soon shows 10 100 $black
  soon shows 120 200 $red
}
shows_the_warning() { shows 295 290 39,41,47; }

test_the_graph() {
  keys 3
  click 520 80
  # The first resource is the backbuffer. Its green channel alone shows the lower square as white.
  click 300 187
  soon shows 270 302 39,41,47
  click 350 302
  soon shows 120 300 255,255,255
  soon shows 120 200 $black
  keep_shot texture
  keys Escape
  soon shows 120 300 $green
  keys 1
}

test_reloading() {
  sed 's/\[0, 1, 0, 1\]/[1, 1, 0, 1]/' "$squares" | save scene.gltf
  soon shows 120 300 255,255,0
  head -c 300 "$squares" | save scene.gltf
  soon shows_a_problem
  soon said 'scene.gltf:'
  keep_shot broken
  soon shows 120 300 255,255,0
  save scene.gltf <"$squares"
  soon shows 120 300 $green
  soon not shows_a_problem

  printf 'LUT_1D_SIZE 2\n0 0 1\n1 1 1\n' >tint.cube
  "$drop_file" "$window" "$work/tint.cube"
  soon shows 120 200 255,0,255
}

test_idling() {
  cat >count.wgsl <<END
var<uniform> frame: u32;
@fragment fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
  return vec4f(f32(frame % 50u) / 50.0 * step(input.uv.y, 0.5), 1, 1, 1);
}
END
  "$drop_file" "$window" "$work/count.wgsl"
  soon shows 10 100 0,255,255
  soon is_idle
  keys p
  soon said 'scene-1.png'
  # The effect would show any further frame.
  keys 2 3 1
  point 400 110
  keys p
  soon said 'scene-2.png'
  cmp scene-1.png scene-2.png
  local before
  before=$(ticks)
  sleep 2
  (($(ticks) - before < 50))
}

test_a_dense_display() {
  start 2 'No scene'
  [[ $(xdotool getwindowgeometry "$window") == *1180x960* ]]
  cp "$squares" 'A %s ##scene.GLTF'
  "$drop_file" "$window" "$work/A%20%25s%20%23%23scene.GLTF"
  soon find_window 'A %s ##scene.GLTF'
  soon shows 120 130 $red
  choose 480 256 1
  soon shows 120 130 $blue
  click 100 200
  soon shows 100 200 $accent
  keep_shot dense
  keys h
  soon shows 295 130 $blue
  xdotool windowsize "$window" 200 200
  soon shows 50 30 $blue
  quit
}

echo '{"tonemap": "none", "background": "#000000", "dither": false, "ao.enabled": false,
       "bloom.enabled": false}' >look.json
cp "$squares" scene.gltf
start 1 scene.gltf scene.gltf --time 0
soon shows 120 130 $red
test_the_camera
test_picking
test_variants_and_time
test_the_inspector
test_the_graph
test_reloading
test_idling
quit
test_a_dense_display
