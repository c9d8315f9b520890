"""The corpora, truth and answers of PAN's shared tasks."""
