"""The site: settings, routes, the Celery app, and one small app per job."""
