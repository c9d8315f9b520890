"""The array work that several verifiers share."""
