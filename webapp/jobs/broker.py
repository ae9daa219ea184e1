"""kombu's SQLite transport, with two changes that it has no options for."""

from typing import Any

from kombu.transport import sqlalchemy


class Channel(sqlalchemy.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        message = super()._get(queue)
        # kombu only hides a delivered message, and every poll reads past all that are hidden.
        try:
            self.session.query(self.message_cls).filter_by(visible=False).delete(synchronize_session=False)
        finally:
            self.session.commit()
        return message


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.15  # seconds, where kombu waits one
