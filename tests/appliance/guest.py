"""Plays the owner inside vm.sh's virtual machine. The kernel's command line names the boot.

Three simulated radios are the Pi's, a phone's and the home router's. The last two each have a
network namespace, so that they reach the Pi only through the air. The router stands in for the
internet too, with an empty package archive.
"""

import json
import os
import re
import subprocess
import sys
import threading
import time
import traceback
import urllib.error
import urllib.request
from contextlib import suppress
from pathlib import Path

CARD = Path("/boot/firmware")
AT_HOME, HOTSPOT = "192.168.7.50", "10.42.0.1"
HOME = {"name": "Home", "password": "the home password"}
NEW_HOME = {"name": "--help Zoë: $(id);\\ ", "password": " -a \"b\" `c` 'd' %s\\n "}
PIN = "2468"
STICK = Path("/mnt/stick/ten-thousand")
TODAY = "Tue, 01 Jan 2036 12:00:00 UTC"  # later than any date that the guest can start with
heard = []  # the moments at which the speaker was playing


def sh(command, check=True):
    done = subprocess.run(command, shell=isinstance(command, str), capture_output=True, text=True)
    assert not (check and done.returncode), f"{command}: {done.stdout}{done.stderr}"
    return done.stdout.strip()


def passed(what):
    print(f"{time.monotonic():5.0f} s  {what}")


def until(condition, what, seconds=180):
    end = time.monotonic() + seconds
    while True:
        with suppress(OSError):  # not there yet
            if result := condition():
                passed(what)
                return result
        assert time.monotonic() < end, f"Never: {what}"
        time.sleep(2)


def ask(path, body=None, pin=PIN):
    """The answer, or a refusal's status."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(f"http://127.0.0.1:8000{path}", data)
    if pin:
        request.add_header("X-Pin", pin)
    else:  # as a guest: the machine itself needs no PIN
        request.add_header("X-Forwarded-For", "192.168.1.20")
    try:
        with urllib.request.urlopen(request, timeout=90) as answer:
            text = answer.read().decode()
            return json.loads(text) if "json" in answer.headers["Content-Type"] else text
    except urllib.error.HTTPError as refusal:
        return refusal.code


def from_phone(path, body):
    wget = ["busybox", "wget", "-qO-", "--header", f"X-Pin: {PIN}", "--post-data", json.dumps(body)]
    return sh(["ip", "netns", "exec", "phone", *wget, f"http://{HOTSPOT}:8000{path}"])


def report():
    return (CARD / "ten-thousand.txt").read_text()


def is_at(address):
    return f"-- {address}\n" in Path("/proc/net/fib_trie").read_text()


def service(field):
    return sh(f"systemctl show ten-thousand --value -p {field}")


def stop(pid_file):
    with suppress(FileNotFoundError):
        os.kill(int(Path(pid_file).read_text()), 15)
        time.sleep(3)


def set_router(name, password):
    stop("/run/router.pid")
    Path("/run/router").write_text(
        f"interface=wlan2\nssid2={name.encode().hex()}\nhw_mode=g\nchannel=6\nwpa=2\n"
        f"wpa_key_mgmt=WPA-PSK\nrsn_pairwise=CCMP\nwpa_passphrase={password}\n"
    )
    sh("ip netns exec router hostapd -B -P /run/router.pid /run/router >/dev/null 2>&1")


def prepare():
    """Before NetworkManager starts, so that it sees one radio."""
    sh("modprobe mac80211_hwsim radios=3 && udevadm settle")
    for number, name in ((1, "phone"), (2, "router")):
        sh(f"ip netns add {name} && iw phy phy{number} set netns name {name}")


def switch_on_the_router(network):
    archive = Path("/run/archive")
    archive.mkdir()
    (archive / "Packages").touch()
    digest = sh(f"sha256sum <{archive}/Packages").split()[0]
    (archive / "Release").write_text(f"Date: {TODAY}\nSHA256:\n {digest} 0 Packages\n")
    set_router(**network)
    for command in (
        "ip address add 192.168.7.1/24 dev wlan2",
        f"dnsmasq --port=0 --dhcp-range={AT_HOME},{AT_HOME},infinite --leasefile-ro --pid-file",
        f"busybox httpd -h {archive}",
    ):
        sh(f"ip netns exec router {command} >/dev/null 2>&1")


def set_the_clock():
    sh(f"date --set '{TODAY}'")


def phone_joins_the_hotspot():
    note = (CARD / "ten-thousand-hotspot.txt").read_text()
    name, password = re.search(r'join "(.+)" with the password (\S+)', note).groups()
    Path("/run/phone").write_text(f'network={{\nssid="{name}"\npsk="{password}"\n}}\n')
    phone = "ip netns exec phone"
    stop("/run/phone.pid")
    sh(f"{phone} wpa_supplicant -B -i wlan1 -c /run/phone -P /run/phone.pid")
    lease = sh(f"{phone} busybox udhcpc -i wlan1 -n -q -t 30 -s /bin/true 2>&1")
    address = re.search(r"lease of ([\d.]+)", lease)[1]
    sh(f"{phone} ip address replace {address}/24 dev wlan1")
    passed("a phone joins the hotspot with the password from the card")
    return password


def listen():
    while True:
        for status in Path("/proc/asound").glob("card*/pcm0p/sub0/status"):
            if "RUNNING" in status.read_text():
                heard.append(time.monotonic())
        time.sleep(1)


def installs():
    until(lambda: "1 of 4" in report() and "Ready" not in report(), "the install begins")
    until(lambda: re.search("Ready|FAILED", report()), "it ends", 900)
    assert "Ready. Open http://dice.local:8000" in report(), report()


def says_its_address():
    until(lambda: len(heard) >= 5, "with no game yet, the box talks: its address")
    assert "[90%]" in sh("amixer"), sh("amixer")
    passed("the USB speaker is turned up")


def scores_a_move():
    ask("/api/games", {"players": ["Ann", "Bob"]})
    ask("/api/game/throw", {"dice": [1, 1, 1, 2, 3, 4]})
    assert ask("/api/game/bank", {})["players"][0]["total"] == 1000
    passed("a turn is scored")


def has_no_power_saving():
    assert "off" in sh("iw dev wlan0 get power_save")
    passed("Wi-Fi power saving is off")


def takes_settings():
    speaker = ask("/api/system")["speakers"][-1]
    state = ask("/api/system", {"pin": PIN, "mains_hz": 50, "speaker": speaker})
    assert (state["has_pin"], state["wifi"]["name"]) == (True, "Home"), state
    sound = ask("/api/speech/test", {})
    assert sound["ok"], sound
    assert speaker in sound["text"], sound
    passed(f"the PIN, the mains and the speaker are set. {sound['text']}")


def refuses_without_the_pin():
    for path, body in (("", {"pin": None}), ("/wifi", HOME), ("/shutdown", {}), ("/log", None)):
        assert ask(f"/api/system{path}", body, pin=None) == 401, path
    passed("without the PIN, every action is refused")
    for command in ("systemctl stop cloud-final", "nmcli radio wifi off"):
        sh(f"! runuser -u tenk -- {command}")
    passed("the service's user can neither stop a unit nor switch the radio off")


def gives_its_log():
    log = ask("/api/system/log")
    assert all(words in log for words in ("on any phone", "NetworkManager")), log
    passed(f"the log is downloaded: {len(log)} characters")


def join_fails(name):
    until(lambda: ask("/api/system")["wifi"]["failed"] == name, "a wrong password fails", 240)


def falls_back_to_the_old_network():
    assert ask("/api/system/wifi") == {"nearby": ["Home"]}
    ask("/api/system/wifi", {"name": "Home", "password": "a wrong password"})
    join_fails("Home")
    until(lambda: is_at(AT_HOME), "the old network is back")
    sh("! grep -r 'wrong password' /etc/NetworkManager /run/NetworkManager")


def joins_from_the_hotspot():
    set_router(**NEW_HOME)
    until(lambda: is_at(HOTSPOT), "the router is replaced, and the hotspot comes up", 300)
    password = phone_joins_the_hotspot()
    assert not any(password in ask(path, pin=None) for path in ("/card", "/tv"))
    from_phone("/api/system/wifi", {**NEW_HOME, "password": "a wrong password"})
    join_fails(NEW_HOME["name"])
    until(lambda: is_at(HOTSPOT), "the hotspot is back")
    phone_joins_the_hotspot()
    from_phone("/api/system/wifi", NEW_HOME)
    until(lambda: is_at(AT_HOME), "the right password joins a network with an odd name")
    until(lambda: ask("/api/system")["wifi"]["name"] == NEW_HOME["name"], "the page names it")
    assert NEW_HOME["password"].strip() not in ask("/api/system/log")


def loses_netplans_file():
    """As a power cut can make it. The next boot must find the Wi-Fi all the same."""
    Path("/etc/netplan/50-cloud-init.yaml").write_text("")


def keeps_everything():
    assert ask("/static/newer.txt") == "The newer version.\n"
    assert ask("/api/game")["players"][0]["total"] == 1000
    assert len(list(Path("/opt/ten-thousand").glob("venv-*"))) == 1
    passed("the newer version runs, with the game kept")
    state = ask("/api/system")
    assert (state["has_pin"], state["mains_hz"]) == (False, 50), state
    assert not list(CARD.glob("forget-pin*"))
    passed("the file on the card has cleared the PIN, and no other setting")
    assert "hotspot" in sh("journalctl -b -1 -u ten-thousand-hotspot")
    passed("the log of the boot before is there")


def outlasts_a_broken_zip():
    before = service("MainPID")
    os.truncate(CARD / "ten-thousand-main.zip", 100_000)
    sh("systemctl restart ten-thousand-card")  # as a boot does
    until(lambda: "still running" in ask("/api/system")["card_report"], "a broken ZIP is reported")
    assert service("MainPID") == before
    scores_a_move()


def remembers_a_joined_network():
    set_router(**NEW_HOME)
    ask("/api/system/wifi", NEW_HOME)
    until(lambda: "Zo" in sh("cat /etc/NetworkManager/system-connections/*"), "a join is saved", 60)
    sh("systemctl stop NetworkManager && rm -r /run/NetworkManager && ip address flush wlan0")
    sh("systemctl start NetworkManager")
    until(lambda: is_at(AT_HOME), "and is found again once NetworkManager's memory is gone")


def recovers_from_a_hang():
    sh("systemctl kill --kill-whom=main -s STOP ten-thousand")
    until(lambda: service("NRestarts") == "1", "the watchdog ends a hung service")
    log = sh("journalctl -b -u ten-thousand")
    assert re.search(r"Watchdog timeout.*wiring\.py", log, re.DOTALL), log
    until(lambda: service("ActiveState") == "active", "its stacks are logged, and it is back")


def writes_a_backup():
    sh(f"mount --mkdir -t tmpfs stick {STICK.parent} && install -d -o tenk {STICK}")
    sh("sed -i 's/^# backups/backups/' /etc/ten-thousand.toml && systemctl restart ten-thousand")
    ask("/api/games", {"players": ["Cy"], "rules": {"target": 1000}})
    ask("/api/game/throw", {"dice": [1, 1, 1, 2, 3, 4]})
    ask("/api/game/bank", {})
    until(lambda: list(STICK.glob("*.json")), "a backup is written under /mnt", 30)


def sees_a_webcam():
    sh("modprobe vivid n_devs=1 node_types=0x1 num_inputs=1 input_types=0 && udevadm settle")
    sh("mkdir -p /dev/v4l/by-id && ln -s /dev/video0 /dev/v4l/by-id/usb-vivid-video-index0")
    webcam = until(lambda: ask("/api/cameras")["cameras"], "a webcam is listed", 30)[0]
    ask("/api/system", {"camera": webcam["id"]})
    until(lambda: ask("/api/status")["camera_fault"] is None, "a webcam gives pictures", 30)
    sh("systemctl stop ten-thousand")


def attempt(*checks):
    """A boot is costly, so one failure does not hide the rest."""
    results = []
    for check in checks:
        try:
            check()
            results.append(True)
        except Exception:
            traceback.print_exc()
            results.append(False)
    if all(results):
        print("All passed")


def power_cut():
    until(lambda: "Waiting" in ask("/"), "with no network, the address shows that it waits")
    switch_on_the_router(HOME)
    log = Path("/var/lib/ten-thousand-card/log")
    until(lambda: "not valid yet" in log.read_text(), "on the Wi-Fi, it waits for the clock")
    set_the_clock()
    until(lambda: "2 of 4" in ask("/"), "then the address shows the steps")
    until(lambda: "Installing collected" in log.read_text(), "pip is writing: the power goes", 600)
    attempt()
    time.sleep(0.5)
    Path("/proc/sysrq-trigger").write_text("b")


def after_the_cut():
    switch_on_the_router(HOME)
    set_the_clock()
    installs()
    attempt(
        says_its_address,
        scores_a_move,
        has_no_power_saving,
        takes_settings,
        refuses_without_the_pin,
        gives_its_log,
        falls_back_to_the_old_network,
        joins_from_the_hotspot,
        loses_netplans_file,
    )
    passed(f"the page shuts it down: {ask('/api/system/shutdown', {})}")
    time.sleep(120)
    raise AssertionError("It is still on.")


def upgrade():
    switch_on_the_router(HOME)
    set_the_clock()
    until(lambda: is_at(AT_HOME), "the Wi-Fi from Imager outlasts an empty netplan file")
    installs()
    attempt(keeps_everything, outlasts_a_broken_zip, recovers_from_a_hang)
    sh("systemctl poweroff")


def first_boot():
    switch_on_the_router(HOME)
    set_the_clock()
    installs()
    attempt(
        says_its_address,
        scores_a_move,
        has_no_power_saving,
        remembers_a_joined_network,
        writes_a_backup,
        sees_a_webcam,
    )
    sh("systemctl poweroff")


if __name__ == "__main__":
    # Outside the virtual machine there is no such name, and nothing runs.
    boot = re.search(r"\bowner=(\w+)", Path("/proc/cmdline").read_text())[1]
    if sys.argv[1:] == ["prepare"]:
        sys.exit(prepare())
    threading.Thread(target=listen, daemon=True).start()
    try:
        globals()[boot]()
    except Exception:
        traceback.print_exc()
        print(sh("tail -n 30 /var/lib/ten-thousand-card/log; journalctl -b -n 120", check=False))
        sys.exit(1)
