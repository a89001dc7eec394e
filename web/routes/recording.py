"""Offers the game's recording, with the pictures of its last few turns, as one file to send in."""

import io
import zipfile

from flask import Blueprint, Response

from scorekeeper.table.report import Report
from scorekeeper.table.table import Table
from web.context import context

TURNS = 5  # whose pictures go along


def routes(table: Table) -> Blueprint:
    blueprint = Blueprint("recording", __name__)
    report = Report(table)

    @blueprint.get("/api/recording.zip")
    def download() -> Response:
        snapshot, file = table.snapshot, io.BytesIO()
        turns = snapshot.require().game.all_turns
        since = turns[-TURNS].id if len(turns) > TURNS else 0
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for number, part in enumerate(report.parts, 1):
                archive.writestr(f"{number:08}-game.jsonl", part)
            for throw in snapshot.status.pictures:
                if throw >= since and (picture := context().viewfinder.picture(throw)):
                    archive.writestr(f"throw-{throw}.jpg", picture)
        headers = {"Content-Disposition": 'attachment; filename="ten-thousand-recording.zip"'}
        return Response(file.getvalue(), mimetype="application/zip", headers=headers)

    return blueprint
