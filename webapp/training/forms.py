from typing import Any

from django import forms

from modeling.errors import SituateError

MOST_EPOCHS, LARGEST_SEED = 200, 2**31 - 1
# A page may not name just any encoder: the worker would download it, or read it from any folder.
ENCODERS = [
    "FacebookAI/roberta-base",
    "FacebookAI/roberta-large",
    "distilbert/distilroberta-base",
    "answerdotai/ModernBERT-base",
    "sentence-transformers/all-MiniLM-L6-v2",
]


class TrainingForm(forms.Form):
    kind = forms.CharField()
    epochs = forms.IntegerField(required=False, min_value=1, max_value=MOST_EPOCHS)
    seed = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_SEED)
    encoder = forms.ChoiceField(required=False, choices=[("", "Default"), *((name, name) for name in ENCODERS)])

    def choice(self) -> tuple[str, dict[str, Any]]:
        """The kind, and the options that were filled in."""
        if not self.is_valid():
            raise SituateError(" ".join(f"{name.capitalize()}: {errors[0]}" for name, errors in self.errors.items()))
        options = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        return options.pop("kind"), options
