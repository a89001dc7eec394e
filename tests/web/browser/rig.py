"""The real program, told by a test what its camera sees. That is far quicker than a video."""

import json
import sys
import threading
from itertools import count

from tests.helpers import Server, dice, eventually


class Rig(Server):
    def __init__(self, folder, *options):
        program = (sys.executable, "-m", __name__)
        super().__init__("serve", "--camera", "none", "--data", folder, *options, program=program)

    def _tell(self, order):
        print(json.dumps(order), file=self.process.stdin, flush=True)

    def camera(self, working):
        self._tell({"camera": working})
        eventually(lambda: (self.get("/api/status")["camera_fault"] is None) == working)

    def see(self, faces, doubt=None, sure=0.6):
        """These dice roll onto an empty tray. A doubt is about the last of them."""
        before = self.get()["version"]
        self._tell({"faces": dice(faces), "doubt": doubt, "sure": sure})
        eventually(lambda: self.get()["version"] > before)


def _obey(table):
    from dataclasses import replace

    import cv2

    from scorekeeper.referee.sighting import Sighting
    from scorekeeper.table.snapshot import NO_CAMERA
    from tests.scenes import thrown
    from tests.scorekeeper.referee.tray import placing

    ids, clock = count(1), count(-1_000_000, 10)  # long before any press
    picture = None
    for order in map(json.loads, sys.stdin):
        if "camera" in order:
            table.camera(None if order["camera"] else NO_CAMERA)
            continue
        *clear, last = order["faces"]
        picture = picture or cv2.imencode(".jpg", thrown(order["faces"])[1])[1].tobytes()
        doubt = {"doubt": order["doubt"], "sure": order["sure"]} if order["doubt"] else {}
        seen = [*(placing(next(ids), face) for face in clear), placing(next(ids), last, **doubt)]
        now = next(clock)
        landed = Sighting(now, tuple(seen), picture=picture)
        for each in (Sighting(now, ()), landed, replace(landed.again(), time=now + 5, idle=8)):
            table.see("waiting", each)


if __name__ == "__main__":
    from device.cli.main import main
    from scorekeeper.table.table import Table

    open_table = Table.__init__

    def open_and_obey(table, *arguments, **options):
        open_table(table, *arguments, **options)
        threading.Thread(target=_obey, args=[table], daemon=True).start()

    Table.__init__ = open_and_obey
    main()
