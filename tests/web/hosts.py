"""Two hosts on a network of their own. Each is a network namespace, held by a process that makes
the requests it is told to. Nothing in them can reach the machine's real network.
"""

import http.client
import json
import subprocess
import sys
from contextlib import closing

from tests.helpers import ROOT

LAPTOP, PHONE, PORT = "192.168.77.1", "192.168.77.2", 8000


class Host:
    def __init__(self, *unshare):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [*unshare, sys.executable, "-m", __name__]
        self._process = subprocess.Popen(command, cwd=ROOT, text=True, **pipes)
        if not self._process.stdout.readline():
            raise OSError(self._process.communicate()[1].strip())
        self.pid = str(self._process.pid)
        self.enter = ("nsenter", "--target", self.pid, "--user", "--net", "--preserve-credentials")

    def ip(self, words):
        ran = subprocess.run([*self.enter, "ip", *words.split()], capture_output=True, text=True)
        if ran.returncode:
            raise OSError(ran.stderr.strip())

    def status(self, method, path, body=None, headers=None):
        """Of the laptop's reply to this request."""
        print(json.dumps([method, path, body, headers or {}]), file=self._process.stdin, flush=True)
        return int(self._process.stdout.readline())

    def close(self):
        self._process.communicate()


def two_hosts(stack):
    """The laptop and the phone. Raises OSError where namespaces are not allowed."""
    laptop = stack.enter_context(closing(Host("unshare", "--map-root-user", "--net")))
    phone = stack.enter_context(closing(Host(*laptop.enter, "unshare", "--net")))
    laptop.ip(f"link add wifi type veth peer name wifi netns {phone.pid}")
    for host, address in ((laptop, LAPTOP), (phone, PHONE)):
        for words in (f"address add {address}/24 dev wifi", "link set wifi up", "link set lo up"):
            host.ip(words)
    return laptop, phone


if __name__ == "__main__":
    print("ready", flush=True)
    for method, path, body, headers in map(json.loads, sys.stdin):
        with closing(http.client.HTTPConnection(LAPTOP, PORT, timeout=60)) as connection:
            connection.request(method, path, body and json.dumps(body), headers)
            print(connection.getresponse().status, flush=True)
