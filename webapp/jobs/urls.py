from django.urls import path

from webapp.jobs import api, views

urlpatterns = [
    path("projects/<slug:project>/jobs/", views.job_list, name="jobs"),
    path("projects/<slug:project>/jobs/<int:pk>/", views.job_page, name="job"),
    path("projects/<slug:project>/jobs/<int:pk>/progress/", views.job_progress, name="job_progress"),
    path("projects/<slug:project>/jobs/<int:pk>/cancel/", views.cancel_job, name="cancel_job"),
    path("api/projects/<slug:project>/jobs/", api.JobList.as_view(), name="api_jobs"),
    path("api/projects/<slug:project>/jobs/<int:pk>/", api.JobDetail.as_view(), name="api_job"),
]
