"""For testing a job of your own: a whole desk on a throw-away sample business, and a scripted model."""

from frontdesk.testing.desk import Speaker, TrialDesk, open_desk
from frontdesk.testing.model import ScriptedModel
from frontdesk.testing.steps import reading, request, says

__all__ = ["ScriptedModel", "Speaker", "TrialDesk", "open_desk", "reading", "request", "says"]
