"""Chats and posts, as each service exports them."""
