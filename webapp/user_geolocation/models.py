from django.db import models

from annotation.models import Project


class Poster(models.Model):
    """A social-media user with all their posts: a row per post would mean twelve million at WORLD's size."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="posters")
    key = models.CharField(max_length=200, help_text="The id that the file gave.")
    handle = models.CharField(max_length=200, blank=True)
    split = models.CharField(max_length=10, blank=True, help_text="Empty if nobody gave one.")
    is_synthetic = models.BooleanField(default=False)
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    post_count = models.PositiveIntegerField()
    tagged_count = models.PositiveIntegerField(default=0)
    tagger = models.CharField(max_length=60, blank=True, help_text="Which tagger found the entities.")
    posts = models.JSONField()
    geotags = models.JSONField(default=list)
    entities = models.JSONField(default=list, help_text="A list for each of the first `tagged_count` posts.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_poster_per_key")]
        indexes = [models.Index(fields=["project", "split", "is_synthetic", "post_count"], name="posters_by_split")]

    def __str__(self) -> str:
        return self.key


class EntityPost(models.Model):
    """A post with a label on each word, for the tagger."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="entity_posts")
    split = models.CharField(max_length=10)
    digest = models.BinaryField(max_length=16)
    words = models.JSONField()
    labels = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "split", "digest"], name="one_entity_post")]

    def __str__(self) -> str:
        return " ".join(self.words)


class StudiedEntity(models.Model):
    """Where an entity is said, from the latest study."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="studied_entities")
    type = models.CharField(max_length=12)
    name = models.TextField()
    users = models.PositiveIntegerField()
    city_entropy = models.FloatField(null=True)
    country_entropy = models.FloatField(null=True)
    pairwise_km = models.FloatField(null=True)
    stability = models.FloatField()
    places = models.JSONField()

    class Meta:
        ordering = ["-users", "pk"]

    def __str__(self) -> str:
        return self.name
