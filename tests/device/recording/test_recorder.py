"""Recordings that an owner can send in."""

import json
from contextlib import closing
from types import SimpleNamespace

from device.recording import shelf
from device.recording.recorder import Recorder
from tests.helpers import moves
from tests.scenes import thrown
from vision.media import photo
from vision.tracker.tracker import Tracker


def test_rests_and_corrections_are_kept_within_the_cap_and_can_be_read_again(
    table, reader, tmp_path
):
    frame = thrown([1, 2, 2, 3, 4, 6])[1]
    rest = Tracker(reader).update(frame, 1)
    (tmp_path / "holiday.jpg").write_bytes(b"not ours")
    limit = len(photo.encode(frame, quality=95)) * 5 // 2
    table.start(["Ann"])
    table.play(*moves("122346"))
    for _ in range(2):  # the cap and the numbering hold across a restart
        with closing(Recorder(tmp_path, table, limit)) as recorder:
            for _ in range(3):
                recorder.note_rest(rest)
    with closing(Recorder(tmp_path, table, limit)):
        table.play(*moves("fix:122345"))
    assert sum(path.stat().st_size for path in tmp_path.glob("0*")) <= limit
    assert (tmp_path / "holiday.jpg").exists()
    noted = json.loads((tmp_path / "00000008-rest.json").read_text())
    again = reader.read(photo.decode((tmp_path / "00000008-rest.jpg").read_bytes()))
    assert again.faces == sorted(die["face"] for die in noted["dice"]) == [1, 2, 2, 3, 4, 6]
    correction = json.loads((tmp_path / "00000010-correction.json").read_text())
    assert (correction["throw"], correction["dice"]) == (noted["last_throw"], [1, 2, 2, 3, 4, 5])


def test_a_recording_leaves_room_on_the_disk_whatever_its_cap(tmp_path, monkeypatch):
    def usage(_):
        used = sum(file.stat().st_size for file in tmp_path.iterdir())
        return SimpleNamespace(free=shelf.LEAVE_FREE + 250 - used)

    monkeypatch.setattr(shelf.shutil, "disk_usage", usage)
    files = shelf.Shelf(tmp_path, 2**30)
    assert all(files.add(f"{files.next_stem()}-frame.jpg", bytes(100)) for _ in range(5))
    assert sorted(file.name[:8] for file in tmp_path.iterdir()) == ["00000004", "00000005"]
