from kombu.transport import sqlalchemy


class Transport(sqlalchemy.Transport):
    """kombu's SQLite transport looks for work once a second, and takes no option to change that."""

    polling_interval = 0.15
