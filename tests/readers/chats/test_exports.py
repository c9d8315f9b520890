# ruff: noqa: E501  (a sample reads best on one line)
"""The exports of Meta, Discord, Slack, X, Reddit and SMS Backup & Restore."""

import csv
import io
import json
import random
import tracemalloc
from xml.sax.saxutils import quoteattr

import pytest

from whosehand.errors import WhosehandError
from whosehand.readers.texts import read_texts

PICTURE = b"\xff\xd8\0"


def said(documents):
    return [(document.author, document.text) for document in documents]


def dumped(value):
    return json.dumps(value, indent=1, ensure_ascii=False)


def garbled(text):
    return text.encode().decode("latin-1")


def escaped(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def messenger(sent, **more):
    rows = [
        {"sender_name": garbled(name), "timestamp_ms": 1715073120000, "content": garbled(text)}
        | more
        for name, text in sent
    ]
    return json.dumps({"participants": [{"name": "Bo"}], "messages": rows}, indent=1)


def discord(sent, bot=False, **more):
    rows = [
        {"id": "1", "type": "Default", "timestamp": "2024-05-07T09:12:00+00:00", "content": text}
        | {"author": {"id": f"9{name}", "name": name, "nickname": "Captain", "isBot": bot}}
        | {"attachments": [], "embeds": [{"description": "A page's words"}], "mentions": []}
        | more
        for name, text in sent
    ]
    return dumped({"guild": {"id": "1"}, "channel": {"name": "general"}, "messages": rows})


def slack(sent, **more):
    rows = [
        {"type": "message", "user": f"U{name}", "text": escaped(text), "ts": "1715073120.0001"}
        | {"user_profile": {"real_name": name}}
        | more
        for name, text in sent
    ]
    return dumped(rows)


def script(name, rows):
    return f"window.YTD.{name}.part0 = {dumped(rows)}"


def tweet(text, **more):
    return {"tweet": {"id_str": "1", "created_at": "Tue May 07", "full_text": text, **more}}


def tweets(sent):
    return script("tweets", [tweet(escaped(text)) for _, text in sent]) + ";\n"


def table(header, rows):
    csv.writer(out := io.StringIO(), lineterminator="\n").writerows([header.split(","), *rows])
    return out.getvalue()


def reddit(sent):
    rows = [["a", "/r/x", "2024-05-07", "", "boats", 0, "", "", text, ""] for _, text in sent]
    return table("id,permalink,date,ip,subreddit,gildings,link,parent,body,media", rows)


def backup(rows):
    return f"<?xml version='1.0' encoding='UTF-8' ?>\n<!--File Created By SMS Backup & Restore-->\n<smses count=\"1\">\n{rows}</smses>"


def sms(sent):
    def attribute(text):
        units = memoryview(quoteattr(text).encode("utf-16-le")).cast("H")
        return "".join(f"&#{unit};" if unit >= 0xD800 else chr(unit) for unit in units)

    return backup(
        "".join(
            f'<sms address="+4477009001{len(name)}" date="1715073120000" type="1" body={attribute(text)} contact_name="{name}" />\n'
            for name, text in sent
        )
    )


EXPORTS = {
    "message_1.json": messenger,
    "general.json": discord,
    "2024-05-07.json": slack,
    "tweets.js": tweets,
    "comments.csv": reddit,
    "sms-2024.xml": sms,
}
UNNAMED = (tweets, reddit)


@pytest.mark.parametrize(("name", "export"), EXPORTS.items())
def test_an_export_reads_the_same_however_it_is_saved(documents, name, export):
    draw = random.Random(name)
    words = ["café", "don’t", "a & b", "1 < 2", '"so"', "one,\ntwo", "Ã", "the", "boat", "façade"]
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"):
        pool = words + ["😠", "手紙"] * (encoding != "cp1252")
        sent = [(draw.choice(["Zoë", "Bo"]), " ".join(draw.sample(pool, 6))) for _ in range(8)]
        expected = [("owner" if export in UNNAMED else who, text) for who, text in sent]
        for end in ("\n", "\r\n", "\r"):
            saved = export(sent).replace("\n", end).encode(encoding)
            assert said(documents(name, saved)) == expected, (encoding, end)
    assert said(documents("saved.txt", export(sent))) == expected


@pytest.mark.parametrize(("name", "export"), EXPORTS.items())
def test_an_export_is_streamed(tree, name, export):
    def peak(messages):
        path = tree({name: export([("Bo", "Zoë 😠 " + "word " * 400)] * messages)}) / name
        tracemalloc.start()
        try:
            assert sum(each.text[:5] == "Zoë 😠" for each in read_texts([path])) == messages
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1000) * 1.3 > peak(3000)


@pytest.mark.parametrize(("name", "export"), EXPORTS.items())
def test_an_export_that_is_cut_short_is_refused(documents, name, export):
    whole = export([("Bo", "one,\ntwo three")] * 3)
    with pytest.raises(WhosehandError, match=name):
        documents(name, whole[: whole.rindex("two")])


def test_a_record_that_is_no_message_is_named(documents):
    broken = json.loads(discord([("bo", "One")] * 2))
    del broken["messages"][1]["author"]
    with pytest.raises(WhosehandError, match="#2 is not a message as DiscordChatExporter"):
        documents("a.json", dumped(broken))


@pytest.mark.parametrize(
    ("export", "own"),
    [
        (messenger([("Bo", "Liked a message")]), ""),
        (messenger([("Bo", "Reacted 😆 to your message ")]), ""),
        (messenger([("Bo", "Bo Lund sent an attachment.")]), ""),
        (messenger([("Bo", "Bo named the group Boats.")]), ""),
        (messenger([("Bo", "Bo hat dich angerufen.")], call_duration=0), ""),
        (messenger([("Bo", "I sent a photo.")]), "I sent a photo."),
        (messenger([("Bo", "so he left the group.")]), "so he left the group."),
        (messenger([("Bo", "café")]).replace("\\u00c3\\u00a9", "é"), "café"),
        (dumped({"threadName": "x", "messages": [{"senderName": "Bo", "timestamp": 1, "text": "é"}]}), "é"),
        (discord([("bo", "> Theirs\nMine\n>_<\n>>> Theirs\ntoo")], type="Reply"), "Mine\n>_<"),
        (discord([("bo", "Pinned a message.")], type="ChannelPinnedMessage"), ""),
        (discord([("bo", "High water")], bot=True), ""),
        (slack([("Bo", "> Theirs\nMine")]), "Mine"),
        (slack([("Bo", "x")], text="<!here> see <https://example.org|this> in <#C1|boats>"), "@here see this in #boats"),
        (slack([("Bo", "set the channel topic: boats")], subtype="channel_topic"), ""),
        (slack([("Bo", "Build passed")], bot_id="B1"), ""),
        (tweets([("", "RT @bo: Theirs")]), ""),
        (tweets([("", "So true RT @bo: Theirs")]), "So true"),
        (script("tweet", [tweet("See https://t.co/a https://t.co/b", entities={"urls": [{"url": "https://t.co/a", "expanded_url": "https://example.org"}]})]), "See https://example.org"),
        (reddit([("", "&gt; Theirs\n\nMine\n>!a spoiler!<")]), "Mine\n>!a spoiler!<"),
        (sms([("Bo", "Loved “See you at ten”")]), ""),
    ],
)  # fmt: skip
def test_what_a_program_adds_is_left_out(tree, export, own):
    folder = tree({"a": export, "b.txt": "Other words."})
    assert next(read_texts([folder], keep_empty=True)).text == own


def test_a_whole_facebook_export(tree, zipped):
    top = "your_facebook_activity"
    comment = {"timestamp": 1, "data": [{"comment": {"comment": "Three", "author": "Zoë"}}]}
    files = {
        f"{top}/comments_and_reactions/comments.json": dumped({"comments_v2": [comment]}),
        f"{top}/comments_and_reactions/likes_and_reactions_1.json": "[]",
        f"{top}/messages/inbox/bo_1/message_1.json": messenger([("Zoë", "One"), ("Bo", "Two")]),
        f"{top}/messages/inbox/bo_1/files/theirs.txt": "Attached.",
        f"{top}/messages/inbox/cy_2/message_1.json": messenger([]),
        f"{top}/posts/your_posts__check_ins__photos_and_videos_1.json": dumped(
            [{"timestamp": 1, "data": [], "title": "Zoë shared a link."}, {"timestamp": 2, "data": [{"post": garbled("Fünf")}, {}]}]
        ),
        "ads_information/ad_preferences.json": '{"label_values": []}',
        "personal_information/profile_information/profile_information.json": dumped({"profile_v2": {"name": {"full_name": garbled("Zoë")}}}),
    }  # fmt: skip
    assert said(read_texts([tree({"a.zip": zipped(files)})])) == [
        ("Zoë", "Three"), ("Zoë", "One"), ("Bo", "Two"), ("Zoë", "Fünf")
    ]  # fmt: skip
    thread = {"message_1.json": messenger([("Bo", "Two")]), "photos/1.jpg": PICTURE}
    assert said(read_texts([tree(thread, "thread")])) == [("Bo", "Two")]


def test_instagrams_captions_and_comments(tree):
    fields = {"Kommentar": {"value": "One"}, "Zeit": {"timestamp": 1}}
    files = {
        "your_instagram_activity/comments/post_comments_1.json": dumped([{"string_map_data": fields}]),
        "your_instagram_activity/media/posts_1.json": dumped([{"media": [{"creation_timestamp": 1, "title": "Two"}]}]),
        "media/posts/202405/1.jpg": PICTURE,
    }  # fmt: skip
    assert said(read_texts([tree(files)])) == [("owner", "One"), ("owner", "Two")]


def test_a_whole_slack_export(tree):
    users = [{"id": f"U{n}", "name": f"bo{n}", "profile": {"real_name": "Bo Lund"}} for n in (1, 2)]
    files = {
        "users.json": dumped(users),
        "channels.json": dumped([{"id": "C1", "name": "boats"}]),
        "boats/2024-05-07.json": slack([("1", "x")], text="Hi <@U2>", user_profile=None),
        "sheds/2024-05-08.json": slack([("2", "Two"), ("1", "Three")]),
        "letter.txt": "The user's own file.",
    }
    found = list(read_texts([tree(files)]))
    assert said(found) == [
        ("Bo Lund", "Hi @Bo Lund"), (None, "The user's own file."), ("Bo Lund (U2)", "Two"), ("Bo Lund", "Three")
    ]  # fmt: skip
    assert found[0].is_by("bo1") and not found[2].is_by("bo1")


def test_a_whole_x_archive(tree, documents):
    long = "A long post about the slipway and the boats that block it, with all of its end"
    private = [
        {"messageCreate": {"senderId": who, "text": text, "createdAt": "2024"}}
        for who, text in (("7", "One"), ("8", "Two"))
    ]
    files = {
        "Your archive.html": "<html>A viewer</html>",
        "assets/js/main.js": "let a = 1",
        "data/account.js": script("account", [{"account": {"accountId": "7", "username": "zoe"}}]),
        "data/direct-messages.js": script("direct_messages", [{"dmConversation": {"messages": private}}]),
        "data/deleted-tweets.js": script("deleted_tweets", []),
        "data/like.js": script("like", [{"like": {"fullText": "Theirs"}}]),
        "data/note-tweet.js": script("note_tweet", [{"noteTweet": {"core": {"text": long}}}]),
        "data/tweets.js": tweets([("", f"@bo {long[:60]}… https://t.co/a"), ("", "Well…")]),
        "data/tweets_media/1.jpg": PICTURE,
    }  # fmt: skip
    expected = [("zoe", "One"), ("8", "Two"), ("zoe", long), ("zoe", "Well…")]
    assert said(read_texts([folder := tree(files, "archive")])) == expected
    assert said(read_texts([folder / "data"])) == expected
    with pytest.raises(WhosehandError, match="X archive that has no posts"):
        documents("like.js", files["data/like.js"])


def test_a_whole_reddit_export(tree):
    files = {
        "checkfile.csv": "filename,sha256\n",
        "comments.csv": reddit([("", "One"), ("", "[removed]")]),
        "messages.csv": table("id,permalink,thread_id,date,ip,from,to,subject,body", [["a", "", "", "", "", "bo", "zoe", "re: x", "Two"]]),
        "posts.csv": table("id,permalink,date,ip,subreddit,gildings,title,url,body", [["a", "", "", "", "x", 0, "Three", "", "Four"]]),
        "post_votes.csv": "id,permalink,direction\n",
        "statistics.csv": "statistic,value\naccount name,zoe\n",
    }  # fmt: skip
    assert said(read_texts([tree(files)])) == [
        ("zoe", "One"),
        ("bo", "Two"),
        ("zoe", "Three\n\nFour"),
    ]


def test_sent_received_and_group_text_messages(documents):
    rows = (
        '<sms address="+447700900123" type="1" body="One&#10;two" contact_name="Bo" date="1"/>'
        '<sms address="07700 900123" type="2" body="Three" contact_name="Bo" date="1"/>'
        '<sms address="07700900124" type="1" body="Four&#0;" contact_name="(Unknown)" date="1"/>'
        '<mms address="07700900124~07700900123" msg_box="1" contact_name="(Unknown), Bo" date="1">'
        '<parts><part ct="application/smil" text="&lt;smil/&gt;"/><part ct="image/png" text="null"/>'
        '<part ct="text/plain" text="Five"/></parts>'
        '<addrs><addr address="07700900124" type="151"/><addr address="07700900123" type="137"/></addrs></mms>'
    )
    assert said(documents("a.xml", backup(rows))) == [
        ("Bo", "One\ntwo"), ("owner", "Three"), ("07700900124", "Four"), ("Bo", "Five")
    ]  # fmt: skip


def test_the_owners_of_two_exports_are_two_writers(tree):
    sent = backup('<sms address="1" type="2" body="Hi" date="1"/>')
    phones = read_texts([tree({"a.xml": sent, "b.xml": sent})])
    assert len({each.author for each in phones}) == 2
    filed = tree({"ann/tweets.js": tweets([("", "One")]), "bo/a.xml": sent}, "filed")
    assert [each.author for each in read_texts([filed])] == ["ann", "bo"]


TURNS = [
    ("Ida Marsh", "who moved my boat"),
    ("Tom", "It was in the way."),
    ("Ida Marsh", "ask first"),
]


@pytest.mark.parametrize(
    "layout",
    [
        "09:1{n}\t{name}\t{text}\n",
        "[5/7/2024 9:1{n} AM] {name}\n{text}\n\n",
        "{name} — Today at 9:1{n} AM\n{text}\n",
        "{name}  [9:1{n} AM]\n{text}\n",
        "May 07, 2024  9:1{n}:42 AM (Read by you after 1 hour)\n{name}\n{text}\n\n",
        "{name}\n{text}\nMay 07, 2024 9:1{n} am\n",
        "{name}\n9:1{n} AM\n{text}\n",
        "2024-05-07 09:1{n}:00 {name}\n{text}\n\n",
        "{name} (07/05/2024 09:1{n}): {text}\n",
        "[{name}] [오전 9:1{n}] {text}\n",
        "07/05/2024,09:1{n}:00,{name},+447700900123,{text}\n",
        "{name}: {text} (09:1{n})\n",
    ],
)
@pytest.mark.parametrize("title", ["", "Chat with Tom\nSaved on: 07/05/2024, 10:00\n\n"])
def test_another_programs_log_is_never_prose(documents, layout, title):
    log = title + "".join(layout.format(n=n, name=a, text=b) for n, (a, b) in enumerate(TURNS))
    page = "<html>" + "".join(f"<div>{line}</div>" for line in log.split("\n"))
    for name, content in [("a.txt", log), ("a.html", page)][: 1 if "\t" in log else 2]:
        with pytest.raises(WhosehandError, match="log of stamped messages by several people"):
            documents(name, content)
    assert said(documents("a.txt", log, keep_all=True)) == [(None, log)]


@pytest.mark.parametrize(
    "log",
    [
        "09:12\tIda\twho moved it\n09:13\tTom\tI did\n09:14\tUna\tnot me\n",
        "[5/7/2024 9:10 AM] ida_m\nwho moved it\n\n[5/7/2024 9:11 AM] tom\nI did\n",
    ],
)
def test_a_quick_exchange_is_a_log_though_nobody_comes_back(documents, log):
    with pytest.raises(WhosehandError, match="log of stamped messages"):
        documents("a.txt", log)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("[LINE] Tomとのトーク履歴\n保存日時：2024/05/07 10:00\n", "LINE's export"),
        ("=" * 62 + "\nGuild: Boats\nChannel: general\n", "Discord's export as text"),
        ("<!DOCTYPE html><style>" + " " * 50_000 + "</style><div class=chatlog__message-group>", "Discord's export as HTML"),
        ("<html><style>" + " " * 50_000 + '</style><div class="pam _a6-g">', "Instagram's export as HTML"),
    ],
    ids=range(4),
)  # fmt: skip
def test_some_logs_are_refused_by_name(documents, content, name):
    with pytest.raises(WhosehandError, match=name):
        documents("a.txt", content)


@pytest.mark.parametrize(
    "text",
    [
        "Monday 21:15\nRain.\nTuesday 22:00\nSun.\nMonday 20:40\nRain.\nTuesday 21:05\nFog.",
        "09:00 Lecture\n10:00 Break\n11:00 Lecture\n12:00 Break\n13:00 Lecture",
        "I left at 9:10.\nWe met at 9:30.\nI left at 10:15.\nWe met at 11:00.",
        "Dear Bo,\nIda 9:10\nhi\nTom 9:11\nhi\nIda 9:12\nhi\n" + "That is all they said.\n" * 20,
    ],
)
def test_a_text_with_times_in_it_is_no_log(read, text):
    assert read("a.txt", text) == text
