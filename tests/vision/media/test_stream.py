"""What opening a stream asks of OpenCV. CI also runs these on 4.11, whose RTSP differs."""

import socket
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile

import cv2
import pytest

from vision.media.stream import Repeats, Stream
from vision.media.webcam import CameraError

OFFER = "v=0\r\nm=video 0 RTP/AVP 26\r\na=control:video\r\n"


def first_transport(listener):
    """Plays an RTSP camera until it is told how to send the video."""
    with listener.accept()[0] as client, client.makefile() as lines:
        while request := list(takewhile(str.strip, lines)):
            headers = dict(line.strip().split(": ", 1) for line in request[1:])
            if "Transport" in headers:
                return headers["Transport"]
            body = OFFER if request[0].startswith("DESCRIBE") else ""
            head = f"RTSP/1.0 200 OK\r\nCSeq: {headers['CSeq']}\r\nContent-Length: {len(body)}"
            client.sendall(f"{head}\r\n\r\n{body}".encode())
    return None


def test_rtsp_is_asked_for_over_tcp():
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as camera:
        listener.settimeout(30)
        transport = camera.submit(first_transport, listener)
        with pytest.raises(CameraError):
            Stream(f"rtsp://127.0.0.1:{listener.getsockname()[1]}/live", Repeats())
    assert transport.result().startswith("RTP/AVP/TCP")


def test_an_opencv_without_ffmpeg_is_blamed_and_not_the_address(monkeypatch):
    monkeypatch.setattr(cv2.videoio_registry, "hasBackend", lambda _: False)
    with pytest.raises(CameraError) as refusal:
        Stream("not opened", Repeats())
    assert refusal.value.trouble == "no_ffmpeg"
