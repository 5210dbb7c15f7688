"""Reports of a run's results: the console, JUnit, HTML, logs and the evidence pack."""
