"""What `frontdesk.toml` says about workflows and alerts."""

from domain.section import Section


class Workflows(Section):
    pass


class Alerts(Section):
    pass
