"""Plan a study, and monitor it as it runs."""
