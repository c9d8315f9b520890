"""The folders that services hand out, in which a few files hold texts and the rest hold none."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from whosehand.readers.sources.files import File

Folder = tuple[str, ...]

MEDIA = r"\.(?:jpe?g|png|gif|webp|heic|mp4|mov|3gp|webm|opus|ogg|m4a|mp3|aac|wav|vcf|was|tgs)"


class _Layout(NamedTuple):
    """Patterns of paths from the export's top. A file that matches none is the user's own."""

    sign: str
    """A file that only such an export has."""
    texts: str
    needed: str
    """The files that tell who wrote the texts."""
    rest: str


_X_TEXTS = r"(?:data/)?(?:(?:deleted-|note-|community-)?tweets?|direct-messages?(?:-group)?)"
_META_TOP = (
    r"(?:your_\w*activity\w*|messages(?=/(?:inbox|\w+_threads|e2ee_cutover|message_requests)/))"
)
_META_TEXTS = (
    r"(?:.*/)?(?:message_\d+|your_posts\w*|group_posts_and_comments|your_comments_in_groups"
    r"|comments|posts_\d+|post_comments\w*|reels_comments)\.(?:json|html)"
)
_REDDIT_TEXTS = r"(?:posts|comments|messages|messages_archive|chat_history)\.csv"
_TEAM = r"(?:teams/[^/]+/)?"  # one of the workspaces in a large firm's Slack
_LAYOUTS = [
    _Layout(
        r"data/(?:manifest|account|tweets?)\.js|(?<!data/)(?:account|tweets?)\.js",
        rf"{_X_TEXTS}(?:-part\d+)?\.js",
        r"(?:data/)?(?:account|note-tweet)\.js",
        r"(?:data/)?(?:[\w-]+\.js|\w+_media/.*)|data/.*|assets/.*|Your archive\.html",
    ),
    _Layout(
        r"(?:channels|(?:org_)?users|integration_logs)\.json",
        rf"{_TEAM}[^/]+/\d{{4}}-\d\d-\d\d\.json",
        rf"{_TEAM}(?:org_)?users\.json",
        rf"{_TEAM}(?:(?:(?:org_)?users|channels|groups|dms|mpims|integration_logs|canvases|lists"
        r"|content_flags|file_conversations|huddle_transcripts|[^/]+/canvas_in_the_conversation)"
        r"\.json|__uploads/.*)",
    ),
    _Layout(
        r"(?:checkfile|subscribed_subreddits|(?:post|comment)_(?:headers|votes))\.csv",
        _REDDIT_TEXTS,
        r"statistics\.csv",
        r"(?!metadata)[a-z_]+\.csv",
    ),
    _Layout(r"statistics\.csv", _REDDIT_TEXTS, r"statistics\.csv", r"statistics\.csv"),
    _Layout(
        rf"{_META_TOP}/.*\.(?:json|html)",
        _META_TEXTS,
        r".*/(?:profile|personal)_information\.json",
        rf"{_META_TOP}/.*|[a-z_]+/.*(?:\.json|\.html|\.srt|no-data\.txt|{MEDIA})|(?:index|start_here)\.html",
    ),
    _Layout(
        r"message_\d+\.json", r"message_\d+\.json", "", r"(?:photos|videos|audio|gifs|files)/.*"
    ),
    # Messenger's encrypted chats, which share one folder of media.
    _Layout(
        r"[^/]+_\d+\.json", r"[^/]+_\d+\.json", "", rf"media/(?:[\da-f-]{{8,}}[^/]*|[^/]+{MEDIA})"
    ),
    # Discord's data package, whose top folders are named in the account's language.
    _Layout(
        r"[^/]+/c?\d+/channel\.json",
        r"[^/]+/c?\d+/messages\.(?:json|csv)",
        r"[^/]+/user\.json",
        rf"README\.txt|.+/(?!result\.|message_\d|\d{{4}}-)[^/]+(?:\.json|{MEDIA})",
    ),
    _Layout(r"sms-?[\d-]*\.xml", r"sms-?[\d-]*\.xml", "", r"calls-?[\d-]*\.xml|\w+\.xsl"),
]
_ATTACHED = re.compile(rf"\.json_Files/|_assignsubmission_onlinetext.*{MEDIA}$")


def without_bulk(files: list[File]) -> list[File]:
    """The files, less those of an export that hold no texts.

    An export's texts then lie in its top folder, since its subfolders name no authors.
    """
    files = [file for file in files if not _ATTACHED.search("/".join(file.parts))]
    for layout in _LAYOUTS:
        sign = re.compile(rf"(?:^|/)(?:{layout.sign})$")
        found = (sign.search("/".join(file.parts)) for file in files)
        if tops := {tuple(filter(None, m.string[: m.start()].split("/"))) for m in found if m}:
            files = list(_sorted_out(files, layout, tops))
    return files


def _sorted_out(files: list[File], layout: _Layout, tops: set[Folder]) -> Iterator[File]:
    places = {}
    for file in files:
        above = (file.parts[:depth] for depth in range(len(file.parts)))
        if (top := next((folder for folder in above if folder in tops), None)) is not None:
            places[file] = top, "/".join(file.parts[len(top) :])
    needed: dict[Folder, dict[str, File]] = {
        top: {} for top, path in places.values() if re.fullmatch(layout.texts, path)
    }
    for file, (top, path) in places.items():
        if top in needed and re.fullmatch(layout.needed, path):
            needed[top][file.name] = file
    for file in files:
        if file not in places or places[file][0] not in needed:
            yield file
            continue
        top, path = places[file]
        if re.fullmatch(layout.texts, path):
            folder = top or file.parts[:-1][:1]  # if only a part of the export was named
            yield replace(file, parts=(*folder, file.name), beside=file.beside or needed[top])
        elif not re.fullmatch(layout.rest, path):
            yield file
