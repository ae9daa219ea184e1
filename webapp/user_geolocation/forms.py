from django import forms

from modeling.user_geolocation.posts import MIN_GEOTAGS
from modeling.user_geolocation.users import SPLITS
from webapp.importing.forms import EncodingForm, UploadForm
from webapp.user_geolocation.importing import ENTITY_SPLITS


class PostsForm(UploadForm, EncodingForm):
    split = forms.ChoiceField(
        choices=[("", "As the file says, else split by user"), *((name, name.capitalize()) for name in SPLITS)],
        required=False,
    )
    min_geotags = forms.IntegerField(
        label="Fewest geotagged posts",
        initial=MIN_GEOTAGS,
        min_value=1,
        help_text="A user with no home gets the city of most of their posts, given this many.",
    )
    field_order = ["file", "split", "min_geotags"]


class EntitiesForm(UploadForm):
    split = forms.ChoiceField(choices=[(name, name.capitalize()) for name in ENTITY_SPLITS])


class PastedPostsForm(forms.Form):
    posts = forms.CharField(widget=forms.Textarea({"rows": 5}), help_text="One post on each line. They are not kept.")
