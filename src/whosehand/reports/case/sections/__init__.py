"""What a report says, in the blocks of `content.py`. `outline.py` puts the sections in order."""
