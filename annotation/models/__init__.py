from annotation.models.labels import Answer, Decision, Flag, GoldItem, Resolution
from annotation.models.projects import Member, Project, Role
from annotation.models.queue import Assignment, Preparation, Seat, Task
from annotation.models.texts import Document, Sentence
