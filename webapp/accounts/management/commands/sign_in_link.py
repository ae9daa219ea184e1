from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User

from annotation.commands import SituateCommand
from modeling.errors import SituateError
from webapp.accounts import links


class Command(SituateCommand):
    help = "Print a one-time link that sets up or signs in the administrator, or lets a user choose a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", nargs="?", help="whose password to reset")

    def run(self, **options: Any) -> None:
        user = User.objects.filter(username=options["user"]).first()
        if options["user"] and user is None:
            raise SituateError(f"Nobody has the user name “{options['user']}”.")
        link = links.reset_link(user) if user else links.administrator_link()
        self.stdout.write((settings.SITE_URL or "http://127.0.0.1:8000") + link)
