"""Reading a web page into a Screen. Every browser driver runs these scripts in the page."""
