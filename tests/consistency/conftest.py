from report_fixtures import report  # noqa: F401
