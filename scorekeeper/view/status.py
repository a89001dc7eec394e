"""What the table is doing, as JSON."""

from typing import TypedDict

from scorekeeper.table.snapshot import Activity, Status
from scorekeeper.view.doubts import QuestionJson, question_json


class RefusalJson(TypedDict):
    id: int
    text: str


class StatusJson(TypedDict):
    table: Activity
    paused: bool
    camera_fault: str | None
    camera_expected: bool
    question: QuestionJson | None
    press_waits: bool
    pictures: list[int]
    refusal: RefusalJson | None


def status_json(status: Status, zero: str = "") -> StatusJson:
    fault = status.camera_fault
    return {
        "table": status.activity,
        "paused": status.paused,
        "camera_fault": fault.text if fault else None,
        "camera_expected": not fault or fault.expected,
        "question": question_json(status.question, zero),
        "press_waits": status.press_waits,
        "pictures": list(status.pictures),
        "refusal": {"id": status.refusals, "text": status.refusal} if status.refusal else None,
    }
