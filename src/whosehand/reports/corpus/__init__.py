"""Tables, plots, files and the page that show a corpus."""
