#!/usr/bin/env bash
# Checks that an emulated Cortex-A53, as in a Pi 3 or a Zero 2 W, reads the same faces as `tenk` does
# here. It has the Python, numpy and OpenCV that the build guide installs. A video tries the tracker.
# Needs root, debootstrap and qemu-user-static.
# Usage: [MIRROR=DEBIAN_MIRROR] tests/appliance/aarch64.sh PHOTO_OR_VIDEO...
set -euo pipefail

project=$(readlink -f "$(dirname "$0")/../..")
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
debootstrap --arch=arm64 --variant=minbase --download-only --include=python3,libstdc++6 \
  trixie "$root" ${MIRROR:+"$MIRROR"} >/dev/null
for package in "$root"/var/cache/apt/archives/*.deb; do dpkg -x "$package" "$root"; done
python3 -c 'import sys, tomllib
print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"], sep="\n")' \
  <"$project/pyproject.toml" >"$root/libraries"
python3 -m pip install -q --no-compile --target "$root/wheels" --python-version 3.13 \
  --platform=manylinux{2014,_2_{17..41}}_aarch64 --only-binary :all: numpy==2.2.4 -r "$root/libraries"

on_arm() {
  PYTHONPATH="$project:$root/wheels" qemu-aarch64-static -cpu cortex-a53 -L "$root" \
    "$root/usr/bin/python3.13" "$@"
}

faces() {
  python3 -c 'import json, sys
for line in map(json.loads, sys.stdin): print(line["file"], [d["face"] for d in line["dice"]])'
}

tenk read --json "$@" | faces >"$root/here"
on_arm -c 'import cv2; print("OpenCV", cv2.__version__)'
on_arm -m device read --json "$@" | faces | tee "$root/there"
diff "$root/here" "$root/there"
echo "The same faces on a Cortex-A53 in all $(wc -l <"$root/there") readings."
