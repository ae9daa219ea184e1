"""Choosing a file and how to read it. Other pages that take a table use these too."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from django import forms

from annotation.formats import WRITERS
from annotation.importing.options import read_options
from annotation.models import GoldItem
from modeling.errors import SituateError
from modeling.files import Preview, ReadOptions, WantedColumn, preview
from modeling.files.columns import find_columns

ENCODINGS = [
    ("", "Recognise it"),
    ("utf-8", "UTF-8"),
    ("utf-16", "UTF-16"),
    ("cp1252", "Western (Windows-1252)"),
    ("mac-roman", "Western (old Mac)"),
    ("cp1250", "Central European (Windows-1250)"),
    ("cp1251", "Cyrillic (Windows-1251)"),
    ("cp1254", "Turkish (Windows-1254)"),
    ("cp1256", "Arabic (Windows-1256)"),
    ("gb18030", "Chinese (GB 18030)"),
    ("cp932", "Japanese (Shift JIS)"),
    ("lenient", "UTF-8 with stray bytes"),
]
DATE_ORDERS = [("", "Recognise it"), ("day-first", "Day first (25/3/2016)"), ("month-first", "Month first (3/25/2016)")]


class UploadForm(forms.Form):
    file = forms.FileField(error_messages={"required": "Choose a file.", "empty": "That file is empty."})


class EncodingForm(forms.Form):
    encoding = forms.ChoiceField(choices=ENCODINGS, required=False)


class LabelsForm(EncodingForm):
    gold = forms.ChoiceField(
        label="Store the labels as",
        choices=[("", "The file has them"), *((use, f"Gold: {name.lower()}") for use, name in GoldItem.Use.choices)],
        required=False,
    )
    field_order = ["gold"]


class PlainTextForm(EncodingForm):
    one_per_line = forms.ChoiceField(
        label="A document is", choices=[("", "A whole file"), ("yes", "Each line")], required=False
    )
    field_order = ["one_per_line"]


class TableForm(EncodingForm):
    """A choice for each wanted column, filled in from the file. Show it with `importing/table_preview.html`.

    `data` is a request's GET or POST. Once the form is valid, read the file with `options`.
    """

    date_order = forms.ChoiceField(choices=DATE_ORDERS, required=False)

    def __init__(self, data: Mapping[str, Any], path: Path, wanted: Sequence[WantedColumn]) -> None:
        given = {name: data[name] for name in ("encoding", "date_order") if name in data}
        self.options: ReadOptions = read_options(given)
        self.problem = ""
        try:
            self.preview = preview(path, wanted, self.options)
        except SituateError as error:
            self.preview, self.problem = Preview([], [], {}), str(error)
        # Only a changed choice binds, so that the files of a zip may each use their own usual names.
        chosen = {
            column.role: name
            for column in wanted
            if (name := data.get(f"{column.role}_column")) in ["", *self.preview.columns]
            and name != self.preview.found.get(column.role, "")
        }
        self.options = replace(self.options, columns=chosen)
        self.found = find_columns(self.preview.columns, wanted, chosen)
        super().__init__(given | {f"{role}_column": name for role, name in self.found.items()})
        if not any(column.is_date for column in wanted):
            del self.fields["date_order"]
        for column in wanted if self.preview.columns else ():
            self.fields[f"{column.role}_column"] = forms.ChoiceField(
                label=f"{column.role.capitalize()} column",
                choices=[("", "Choose…" if column.required else "None"), *((c, c[:60]) for c in self.preview.columns)],
                required=column.required,
                error_messages={"required": f"Choose the column that holds the {column.role}."},
            )
        self.order_fields([*(f"{column.role}_column" for column in wanted), "date_order"])

    def is_valid(self) -> bool:
        return super().is_valid() and not self.problem

    @property
    def headings(self) -> list[tuple[str, str]]:
        """Each column of the preview, with its role if it has one."""
        roles = {name: role for role, name in self.found.items()}
        return [(name, roles.get(name, "")) for name in self.preview.columns]


class ExportForm(forms.Form):
    format = forms.ChoiceField(choices=[(name, writer.title) for name, writer in WRITERS.items()])
    resolved = forms.ChoiceField(
        label="Labels", choices=[("", "Every answer"), ("true", "The resolved label")], required=False
    )
    labelled_only = forms.ChoiceField(
        label="Sentences", choices=[("", "All"), ("true", "Only labelled ones")], required=False
    )
