"""The Celery app. Its one message carries a job's id; all else about a job is in the database."""

from celery import Celery
from django.conf import settings
from kombu.transport import sqlalchemy

RUN_JOB = "run_job"
IS_SQLITE = settings.BROKER_URL.startswith("sqlite:")


class SQLiteTransport(sqlalchemy.Transport):
    polling_interval = 0.15  # seconds, where kombu waits one


_SQLITE = {"broker_transport": f"{__name__}:SQLiteTransport"}
_REDIS = {
    "broker_transport_options": {"max_retries": 0, "socket_connect_timeout": 3, "socket_timeout": 10},
    "worker_disable_prefetch": True,
}
app = Celery(
    "situate",
    config_source={
        "broker_url": settings.BROKER_URL,
        "broker_connection_max_retries": None,
        "task_ignore_result": True,
        "task_publish_retry": False,  # a job that could not be sent is sent again by a worker
        "worker_enable_remote_control": False,
        "worker_pool_start_method": "spawn",  # torch hangs in a forked child
        "worker_proc_alive_timeout": 60,
        "worker_prefetch_multiplier": 1,
        "worker_max_memory_per_child": 1_500_000,  # kB; gives a training's memory back
    }
    | (_SQLITE if IS_SQLITE else _REDIS),
)
