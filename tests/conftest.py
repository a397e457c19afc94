import os

# Users' programs do not run unbuffered, and a test's must not either: it hides a missing flush.
os.environ.pop("PYTHONUNBUFFERED", None)
