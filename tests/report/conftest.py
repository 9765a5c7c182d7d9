from report_fixtures import report, root  # noqa: F401
