"""The Setwise web app and command line. Importing this package loads neither Django nor Celery."""
