"""Photos from phones: they neither wait for the camera's reader nor swell the server."""

import threading

import pytest

from device.service import uploads
from tests.benchmarks.uploads import FACES, PHOTOS
from tests.helpers import Server
from vision.reader.nets import Nets


def test_the_live_reader_goes_on_while_a_photo_is_read(reader, monkeypatch):
    data, find, meanwhile = PHOTOS["JPEG"](), Nets.find, []

    def find_and_look(nets, picture, scale):
        if not meanwhile:  # the photo's reader is in the midst of its work
            meanwhile.append(threading.Thread(target=reader.read, args=(picture,), daemon=True))
            meanwhile[0].start()
            meanwhile[0].join(20)
            meanwhile.append(meanwhile[0].is_alive())
        return find(nets, picture, scale)

    monkeypatch.setattr(Nets, "find", find_and_look)
    assert [die["face"] for die in uploads.read_photo(data)["dice"]] == FACES
    assert meanwhile[1] is False


@pytest.mark.slow
def test_large_photos_in_every_form_leave_the_real_server_below_350_mb(tmp_path):
    with Server("serve", "--camera", "none", "--data", tmp_path) as server:
        answers = {name: server.request("POST", "/api/photo", PHOTOS[name]())[1] for name in PHOTOS}
        assert "Send a smaller copy" in answers.pop("PNG of 50 megapixels")["error"]
        for answer in answers.values():
            assert [die["face"] for die in answer["dice"]] == FACES
        assert server.resident_mb("VmHWM") < 350
