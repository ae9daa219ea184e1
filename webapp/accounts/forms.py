from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms

from annotation.models import Role
from webapp.accounts.models import Token

PASSWORD_HELP = "At least 8 characters, and not a common password."


class NewAccountForm(auth_forms.UserCreationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = "Your team sees this name. Letters, digits and @ . + - _ only."
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].label, self.fields["password2"].help_text = "Password again", ""


def with_short_help(form: forms.Form) -> forms.Form:
    """For Django's forms that set or change a password."""
    form.fields["new_password1"].help_text = PASSWORD_HELP
    form.fields["new_password2"].label, form.fields["new_password2"].help_text = "New password again", ""
    form.fields.get("old_password", forms.Field()).widget.attrs.pop("autofocus", None)
    return form


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)))
