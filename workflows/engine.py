"""Runs each workflow once."""


class Engine:
    can_mail = False
