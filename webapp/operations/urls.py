from django.urls import path

from webapp.operations import views

urlpatterns = [
    path("health/", views.health, name="health"),
    path("status/", views.status, name="status"),
]
