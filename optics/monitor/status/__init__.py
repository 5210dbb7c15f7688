"""`status_page`: one static page with each test's state and its last 30 days."""
