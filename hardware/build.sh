#!/usr/bin/env bash
# Makes the STLs in build/stl, and remakes the pictures in hardware/images.
# Needs openscad, xvfb, graphviz, and wireviz (which tests/run puts in .venv).
set -euo pipefail
cd "$(dirname "$0")"
export PATH="$PWD/../.venv/bin:$PATH"

mkdir -p ../build/stl
for part in box:chute box:bay box:lid box:drawer pod:shell pod:base pod:hood pod:caps; do
    openscad -q -D "part=\"${part#*:}\"" -o "../build/stl/${part/:/-}.stl" "case/${part%:*}.scad"
done

picture() {
    xvfb-run -a openscad -q -D "part=\"$2\"" --colorscheme=Tomorrow --imgsize=800,640 --viewall --autocenter \
        --camera="0,0,0,$3,0" -o "images/$1-$4.png" "case/$1.scad"
}
picture box assembled 62,0,30 front
picture box assembled 55,0,205 back
picture box cutaway 80,0,80 cutaway
picture pod assembled 55,0,25 front

wireviz --format s --output-dir images wiring/*.yml
