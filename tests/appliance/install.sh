#!/usr/bin/env bash
# Runs the installer for real in a new Debian root: install, read, serve, upgrade, uninstall.
# Only Picamera2, lgpio and systemd's start are stood in for. Needs root and debootstrap.
# Usage: tests/appliance/install.sh bookworm|trixie PHOTO [DEBIAN_MIRROR]
set -euo pipefail

suite=$1 photo=$2
project=$(readlink -f "$(dirname "$0")/../..")
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
debootstrap --variant=minbase --include=systemd,ca-certificates "$suite" "$root" "${@:3}" >/dev/null

# The root reaches its packages the way that this machine does.
cp -L /etc/resolv.conf /etc/hosts "$root/etc/"
cp -L /etc/ssl/certs/ca-certificates.crt "$root/host-certificates.crt"
index=$(python3 -m pip config get global.index-url 2>/dev/null || true)
inside() {
  chroot "$root" env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin LANG=C.UTF-8 SYSTEMD_OFFLINE=1 \
    PIP_CERT=/host-certificates.crt ${index:+"PIP_INDEX_URL=$index"} "$@"
}

for package in python3-picamera2 python3-lgpio; do
  mkdir -p "$root/tmp/$package/DEBIAN"
  printf 'Package: %s\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: stand-in\n' \
    "$package" >"$root/tmp/$package/DEBIAN/control"
  inside sh -c "dpkg-deb -b /tmp/$package && dpkg -i /tmp/$package.deb" >/dev/null
done
mkdir "$root/src"
git -C "$project" ls-files -z --cached --others --exclude-standard |
  tar -C "$project" --null -T - -c | tar -C "$root/src" -x
install -m 644 "$photo" "$root/photo"
install -m 644 "$project/tests/samples/backup-1.json" "$root/backup.json"

inside /src/device/pi/install.sh >/dev/null
inside systemctl is-enabled ten-thousand
inside systemd-analyze verify --recursive-errors=no /etc/systemd/system/ten-thousand.service
versions='import cv2, numpy; print("OpenCV", cv2.__version__, "with", numpy.__version__, numpy.__file__)'
inside /opt/ten-thousand/current/bin/python -c "$versions" | grep /usr/lib/python3/dist-packages
as_service() { inside setpriv --reuid tenk --regid tenk --init-groups "$@"; }
as_service tenk read /photo
as_service tenk import /backup.json

# The unit's own command, as the unit's user, on loopback. The doctor asks it how it is.
read -ra start < <(sed -n 's/^ExecStart=//p' "$root/etc/systemd/system/ten-thousand.service")
as_service timeout 20 "${start[@]}" --host 127.0.0.1 --port 18000 >/dev/null &
sleep 12
{ inside tenk doctor --json --port 18000 || true; } | grep -o '"alive": true'
wait

echo '# edited' >>"$root/etc/ten-thousand.toml"
inside /src/device/pi/install.sh >/dev/null
grep -q '# edited' "$root/etc/ten-thousand.toml"
[[ $(find "$root/opt/ten-thousand" -maxdepth 1 -name 'venv-*' | wc -l) == 1 ]]
as_service tenk export | cmp - "$root/backup.json"

inside /src/device/pi/install.sh --uninstall
[[ ! -e $root/opt/ten-thousand && -s $root/var/lib/ten-thousand/games.sqlite ]]
echo "$suite: installed, read, served, upgraded and uninstalled"
