"""What import-linter cannot see."""

import ast
from pathlib import Path

IVR = Path(__file__).parent.parent / "ivr"
WRITE_WORDS_DOWN = {
    "dialogue/events.py",
    "flows/asides/safety.py",
    "flows/staff/desk.py",
    "flows/staff/message.py",
    "flows/video/call_back.py",
    "flows/video/questions.py",
}


def test_only_a_message_a_need_or_a_task_for_staff_sees_the_callers_words():
    readers = {
        file.relative_to(IVR).as_posix()
        for folder in ("flows", "dialogue")
        for file in (IVR / folder).rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Attribute) and node.attr == "text"
    }
    assert readers == WRITE_WORDS_DOWN
