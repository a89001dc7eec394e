"""The real espeak-ng and the real aplay make the right sound, and take no orders from a name."""

import os
import shutil
import threading

import numpy as np
import pytest

from device.speech import espeak, speaker
from device.speech.output import Output, examine
from device.speech.sound import FULL_SCALE, Sound, SpeechError
from device.speech.speaker import Speaker

pytestmark = pytest.mark.usefixtures("loudspeaker")
CALL = "Plus 150, with four dice, makes 500."


def plug_in(number, name, usb=True, plays=True):
    folder = speaker.CARDS / f"card{number}"
    (folder / ("pcm0p" if plays else "pcm0c")).mkdir(parents=True)
    (folder / "id").write_text(f"{name}\n")
    if usb:
        (folder / "usbid").write_text("1908:2070\n")
    return folder


def test_a_call_reaches_the_device_whole_and_is_speech(loudspeaker):
    sound = espeak.spoken(CALL).at_volume(100)
    Speaker("auto").play(sound)
    (heard,) = loudspeaker.heard
    assert np.array_equal(heard, np.trim_zeros(sound.samples))
    assert 2 < sound.seconds < 4
    assert np.abs(heard.astype(int)).max() >= FULL_SCALE - 1
    power = np.abs(np.fft.rfft(heard)) ** 2
    hertz = np.fft.rfftfreq(len(heard), 1 / sound.rate)
    assert power[(hertz > 80) & (hertz < 4000)].sum() > 0.8 * power.sum()
    loud = np.abs(heard[: len(heard) // 441 * 441].astype(int)).reshape(-1, 441).mean(1) > 1000
    assert 5 <= np.count_nonzero(np.diff(loud.astype(int)) == 1) <= 20  # words and syllables


def test_half_the_volume_is_a_quarter_of_the_level():
    sound = espeak.spoken("Ann")
    assert np.abs(sound.at_volume(50).samples).max() == pytest.approx(FULL_SCALE / 4, abs=2)
    assert not sound.at_volume(0).samples.any()


@pytest.mark.parametrize(
    ("typed", "as_words"),
    [
        ("[[h@l'oU]] Ann", "h@l'oU Ann"),
        ("[\u200b[h@l'oU]]", "h@l'oU"),
        ("\x010A Ann", "0A Ann"),
        ('<break time="9s"/>Ann', 'break time="9s"/ Ann'),
    ],
)
def test_phonemes_commands_and_markup_are_only_words(typed, as_words):
    assert np.array_equal(espeak.spoken(typed).samples, espeak.spoken(as_words).samples)


@pytest.mark.parametrize("name", ["-w made", "--help", "$(touch made)", "; touch made", "李", "🎲"])
def test_any_name_is_said_and_nothing_else_happens(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert espeak.spoken(name).seconds > 0.2
    assert not list(tmp_path.glob("*made"))


def test_a_usb_speaker_comes_before_the_pis_own_sockets(loudspeaker, tmp_path):
    plug_in(0, "vc4hdmi", usb=False)
    plug_in(1, "Webcam", plays=False)
    card = plug_in(2, "UACDemoV10")
    loudspeaker.route("plughw")
    file_device = loudspeaker.settings.read_text()
    loudspeaker.settings.write_text(
        file_device.replace("{", "{ @args [ CARD ] @args.CARD { type string }", 1)
    )
    output = Output("auto", tmp_path)
    output.check()
    assert output.report() == (True, "Speaking with espeak-ng on plughw:CARD=UACDemoV10.", True)
    shutil.rmtree(card)
    assert output.report()[:2] == (
        False,
        "The USB speaker is unplugged. Speech returns when it does.",
    )


def test_the_doctor_says_why_there_is_no_speech(loudspeaker, tmp_path, monkeypatch):
    assert examine("auto", tmp_path).speaking
    assert loudspeaker.heard == []
    assert examine("none", tmp_path) == (
        True,
        "The speaker is switched off in the settings.",
        False,
    )
    ok, text, _ = examine("hw:9", tmp_path)
    assert not ok
    assert text.startswith("The speaker on hw:9 cannot play: ")

    (tmp_path / "aplay").symlink_to(shutil.which("aplay"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert examine("auto", tmp_path)[:2] == (
        False,
        "Speech needs espeak-ng. Install the package of that name.",
    )
    loudspeaker.unplug()
    assert examine("auto", tmp_path)[:2] == (
        True,
        "No speaker was found. Plug in a USB speaker to hear the score.",
    )
    (tmp_path / "aplay").unlink()
    assert "alsa-utils" in examine("auto", tmp_path).text


@pytest.mark.parametrize(
    ("script", "words"),
    [("echo no voices >&2; exit 1", "no voices"), ("exit 0", "no sound"), ("echo hi", "not a WAV")],
)
def test_an_espeak_that_always_fails_is_not_working(tmp_path, monkeypatch, script, words):
    (tmp_path / "espeak-ng").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "espeak-ng").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    ok, text, speaking = examine("auto", tmp_path)
    assert (ok, words in text, speaking) == (False, True, False)


def hang(loudspeaker):
    """A pipe that nobody reads."""
    os.mkfifo(loudspeaker.file)
    loudspeaker.settings.write_text(loudspeaker.settings.read_text().replace("false", "true"))


def test_a_hung_speaker_is_given_up(loudspeaker, monkeypatch):
    hang(loudspeaker)
    monkeypatch.setattr(speaker, "GRACE", 0.2)
    with pytest.raises(SpeechError, match="has stopped taking sound"):
        Speaker("auto").check()


def test_a_speaker_that_never_played_is_a_fault_if_it_is_there(loudspeaker, monkeypatch, tmp_path):
    hang(loudspeaker)
    monkeypatch.setattr(speaker, "GRACE", 0.2)
    assert not examine("auto", tmp_path).ok
    monkeypatch.setattr(speaker, "GRACE", 30)
    loudspeaker.unplug()
    assert examine("auto", tmp_path).ok


def test_a_sound_can_be_cut_short(loudspeaker):
    hang(loudspeaker)
    threading.Timer(0.1, (stop := threading.Event()).set).start()
    box = Speaker("auto")
    box.play(Sound.silence(60), stop)
    assert box.device == "default"
