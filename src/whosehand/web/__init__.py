"""The workbench in a browser. Like a command, a job makes one call into the API, and shows it."""
