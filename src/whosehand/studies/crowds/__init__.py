"""Many writers at once: screening texts against their claimed authors, and linking authors."""
