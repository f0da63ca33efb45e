"""What a scripted model answers in open-ended work."""

import json

from frontdesk.testing import reading, request, says


def wants_tools():
    return reading(request("use_tools"))


def picks(tool, thought="I need this tool.", **args):
    return says(json.dumps({"thought": thought, "tool": tool, "arguments": json.dumps(args)}))


def is_done():
    return picks("", "That is all.")
