"""The experiments of the papers that whosehand implements, with their published figures."""
