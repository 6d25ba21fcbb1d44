"""The Celery application. Run a worker with `celery -A trainer.celery worker`."""

import os
from typing import Any
from urllib.parse import quote

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "trainer.settings")
# Django's checks would load every view into every worker process.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

EMBEDDED_BROKER_FILE = "broker.sqlite3"
# A pool child loads the kernels before it reports in, and on a cold cache compiles them.
CHILD_START_SECONDS = 900
# A task is killed before its lease ends, and Redis delivers its message again only well after.
HARD_LIMIT_IN_LEASES = 0.9
VISIBLE_AFTER_LEASES = 4
NICENESS = 10  # pages stay quick while every core is solving, and a chunk still ends well within its lease

# Named, as a pool's processes start afresh, and would be told only of the modules that hold a task.
app = Celery("setwise", include=["trainer.jobs.tasks", "trainer.solves.tasks"])


def give_way() -> None:
    os.nice(max(NICENESS - os.nice(0), 0))


def _broker_options() -> dict[str, Any]:
    if settings.BROKER_URL:
        return {
            "broker_url": settings.BROKER_URL,
            "broker_transport_options": {
                "visibility_timeout": settings.LEASE_SECONDS * VISIBLE_AFTER_LEASES,
                "socket_connect_timeout": 1,
                "socket_timeout": 5,
                # A worker waits this long at most between attempts to reconnect.
                "interval_max": 2,
            },
        }
    return {
        "broker_url": f"sqlite:///{quote(str(settings.DATA_DIR / EMBEDDED_BROKER_FILE))}",
        "broker_transport": "trainer.jobs.embedded_broker:Transport",
    }


def _options() -> dict[str, Any]:
    return {
        **_broker_options(),
        "broker_connection_retry_on_startup": True,
        "broker_connection_max_retries": None,
        "task_queues": {name: {"routing_key": name} for name in ("interactive", "bulk")},
        "task_default_queue": "interactive",
        "task_ignore_result": True,
        "task_acks_late": True,
        "task_reject_on_worker_lost": True,
        "task_time_limit": settings.LEASE_SECONDS * HARD_LIMIT_IN_LEASES,
        "worker_prefetch_multiplier": 1,
        "worker_pool_start_method": "spawn",
        "worker_proc_alive_timeout": CHILD_START_SECONDS,
        "worker_lost_wait": 1,
        "worker_enable_remote_control": False,
        "worker_cancel_long_running_tasks_on_connection_loss": False,
    }


app.add_defaults(_options)
