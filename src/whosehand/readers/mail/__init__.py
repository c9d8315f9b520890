"""E-mail, and the mail that any text may quote."""
