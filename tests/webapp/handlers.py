"""Job handlers for the tests of the job machinery."""

import os

from modeling.errors import SituateError
from webapp.jobs.control import Parts, cancel


def double(job, progress, number):
    progress("Doubling", 0.5, loss=0.25, broken=float("nan"))
    if number < 0:
        raise SituateError("Give a number above zero.")
    return {"doubled": 2 * number, "process": os.getpid()}


def share(job, progress, numbers):
    return Parts("double", [{"number": number} for number in numbers], then="add_up")


def add_up(job, progress):
    return {"sum": sum(part.result["doubled"] for part in job.parts.all())}


def rename_project(job, progress, cancelled_meanwhile=False):
    def publish():
        job.project.name += "!"
        job.project.save()
        return {}

    if cancelled_meanwhile:
        cancel(job)
    return publish


def crash(job, progress):
    return 1 / 0
