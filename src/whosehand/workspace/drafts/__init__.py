"""A question while its texts are brought and corrected, before anything is weighed."""
