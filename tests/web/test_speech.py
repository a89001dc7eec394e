"""The voice's settings and the calls, as a phone gets them."""

from contextlib import closing

from scorekeeper.calls.box import SpeechReport
from tests.web.conftest import guest


class Box:
    def __init__(self):
        self.said, self.restyled = [], 0

    def report(self):
        return SpeechReport(True, "Speaking.", speaking=True)

    def restyle(self):
        self.restyled += 1

    def sample(self, text):
        self.said.append(text)
        return self.report()


def test_a_page_that_polls_gets_the_latest_calls(phone):
    phone.post("/api/game/throw", json={"dice": [1, 1, 5, 2, 3, 4]})
    phone.post("/api/game/bank")
    called = phone.get("/api/calls").json["called"]
    assert len({each["id"] for each in called}) == 3
    assert called[-1]["calls"] == [
        {"text": "Ann banks 250.", "lasting": True, "aloud": True},
        {"text": "Bob's turn.", "lasting": False, "aloud": True},
    ]


def test_a_page_that_listens_gets_them_as_an_event(phone):
    with closing(phone.get("/api/events")) as stream:
        phone.post("/api/game/throw", json={"dice": [1, 1, 5, 2, 3, 4]})
        message = next(each for each in stream.response if b"event: calls" in each)
    assert b'"Ann, 250."' in message


def test_a_change_reaches_the_box_and_its_samples(connect):
    phone = connect(announcer=(box := Box()))
    given = {"volume": 35, "zero": "Farkle", "names": [{"name": "Niamh", "said": "Neev"}]}
    assert phone.post("/api/speech", json=given).json["style"].items() >= given.items()
    assert box.restyled == 1
    for wanted in ({"zero": True}, {"name": "niamh"}, {}):
        assert phone.post("/api/speech/test", json=wanted).json["ok"]
    assert box.said[:2] == ["Farkle.", "Neev's turn."]


def test_with_no_speaker_a_test_fails_and_says_why(phone):
    reply = phone.post("/api/speech/test").json
    assert (reply["ok"], reply["text"]) == (False, "The speaker is switched off in the settings.")


def test_bad_changes_are_refused_and_the_pin_guards_the_rest(phone, connect):
    refused = phone.post("/api/speech", json={"volume": "11"})
    assert (refused.status_code, refused.json["field"]) == (400, "volume")
    locked = guest(connect(pin="1234"))
    assert locked.post("/api/speech", json={"on": False}).status_code == 401
    assert locked.post("/api/speech/test").status_code == 401
    assert locked.get("/api/speech").json["style"]["on"] is True
