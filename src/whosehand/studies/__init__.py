"""What whosehand finds out from texts. Nothing here touches the store or a file."""
