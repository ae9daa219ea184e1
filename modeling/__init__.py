"""The science of Situate: plain Python, with no Django and no Celery."""
