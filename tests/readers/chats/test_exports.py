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
    with pytest.raises(WhosehandError, match="#2 is not a message as Discord"):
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


OPENING = "Ida had been awake since the horn went, and it was still too cold to sit down."
BETWEEN = "She looked at it for as long as the kettle took, and then went to find her coat."


@pytest.mark.parametrize(
    "layout",
    [
        "(6:4{n}) {name}: {text}",
        "[07/05/2024, 06:4{n}] {name}: {text}",
        "{name} [6:4{n} AM]: {text}",
        "{name}: {text} (6:4{n})",
        "{name}, 6:4{n}\n{text}",
    ],
)
@pytest.mark.parametrize("title", ["", "Low Tide\n"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_story_that_shows_messages_is_one_text(read, layout, title, gap):
    turns = [layout.format(n=n, name=a, text=b) for n, (a, b) in enumerate(TURNS * 2)]
    story = gap.join([title + OPENING, *turns[:3], BETWEEN, *turns[3:], "They walked out."])
    assert read("a.txt", story) == story


def test_a_story_may_start_with_a_message_and_a_log_may_have_long_ones(read, documents):
    turns = [f"(6:4{n}) {name}: {text}" for n, (name, text) in enumerate(TURNS * 2)]
    parts = [*turns[:3], BETWEEN, *turns[3:], OPENING]
    assert read("a.txt", story := "\n\n".join(parts)) == story
    assert len(documents("a.txt", "\n".join(parts))) == 6


def test_the_texts_of_a_pan_problem_are_never_chats(tree):
    log = "".join(f"(6:4{n}) {name}: {text}\n" for n, (name, text) in enumerate(TURNS))
    tabbed = "".join(f"6:4{n}\t{name}\t{text}\n" for n, (name, text) in enumerate(TURNS))
    folder = tree({"candidate00001/known00001.txt": log, "unknown/unknown00001.txt": tabbed})
    assert [each.text for each in read_texts([folder])] == [log, tabbed]


def telegram(text, **more):
    return dumped(
        {"messages": [{"type": "message", "from": "Bo", "from_id": "user1", "text": text} | more]}
    )


CODE = "Traceback (most recent call last):\n>>> tide()\n> KeyError"


@pytest.mark.parametrize(
    ("export", "own"),
    [
        (discord([("bo", f"One\n```py\n{CODE}\n``` two `x`")]), "One\n two `x`"),
        (discord([("bo", ">>> Theirs ```a``` too")]), ""),
        (slack([("Bo", f"One ```{CODE}```two")]), "One two"),
        (messenger([("Bo", f"One ```{CODE}```")]), "One"),
        (f"07/05/2024, 09:00 - Bo: ```One``` ```{CODE}```\n07/05/2024, 09:00 - Al: Hi", "```One```"),
        (telegram(["One ", {"type": "pre", "text": "ls"}, {"type": "code", "text": CODE}, {"type": "code", "text": "x"}]), "One x"),
        (reddit([("", f"One\n\n```\n{CODE}\n```\n\n    a = 1\n\n    b = 2")]), "One"),
        (reddit([("", "> Theirs\nand theirs\n\nMine")]), "Mine"),
        (reddit([("", "See [a\\_b](https://example.org/a_(b)) \\* [sic] ![img](emote|t5_1|2)")]), "See a_b * [sic]"),
        (reddit([("", "See [this][1].\n\n[1]: https://example.org")]), "See this."),
        (slack([("Bo", "One")], bot_id=None, subtype=None), "One"),
        (messenger([("Bo", "Hai inviato un allegato.")]), ""),
        (messenger([("Bo", "Skickade en bilaga.")], share={"original_content_owner": "al"}), ""),
        (messenger([("Bo", "添付ファイルを送信しました。")], share={"link": "https://example.org"}), ""),
        (messenger([("Bo Lund", "Bo lähetti kuvan.")], photos=[{}]), ""),
        (messenger([("bo.l", "bo.l님이 첨부 파일을 보냈습니다.")], share={"share_text": "x"}), ""),
        (messenger([("Bo", "Hat mit 😆 auf deine Nachricht reagiert ")]), ""),
        (messenger([("Bo", "Boats at dawn.")], photos=[{}]), "Boats at dawn."),
        (messenger([("Bo", "That is my boat.")], share={"link": "https://example.org/stories/1"}), "That is my boat."),
        (messenger([("Bo", "look at this one")], share={"original_content_owner": "al"}), "look at this one"),
        (messenger([("Bo", "Do see example.org now.")], share={"link": "https://example.org"}), "Do see example.org now."),
    ],
)  # fmt: skip
def test_code_links_and_notices_are_no_style(tree, export, own):
    folder = tree({"a": export, "b.txt": "Other words."})
    assert next(read_texts([folder], keep_empty=True)).text == own


GONE = {"id": "456226577798135808", "name": "Deleted User", "nickname": "Deleted User"}


@pytest.mark.parametrize(
    ("name", "export"),
    [
        ("a.json", discord([("", "Hi")], author=GONE)),
        *(("a.json", messenger([(who, "Hi")])) for who in ("Facebook user", "Utilisateur de Facebook", "Instagram-Nutzer", "Người dùng Facebook", "Facebook 用户", "ผู้ใช้ Facebook", "")),
        ("a.json", telegram("Hi", **{"from": "Deleted Account", "from_id": None})),
        ("a.csv", table("id,permalink,thread_id,from,body", [["a", "", "", "u/[deleted]", "Hi"]])),
        ("a.csv", table("author,text", [["[deleted]", "Hi"]])),
        ("a.xml", backup('<sms address="-2" type="1" body="Hi" contact_name="(Unknown)"/>')),
    ],
)  # fmt: skip
def test_an_account_without_a_name_is_nobody_even_in_somebodys_folder(tree, name, export):
    found = list(read_texts([tree({f"ann/{name}": export, "bo/a.txt": "Mine"})]))
    assert said(found) == [(None, "Hi"), ("bo", "Mine")] and not found[0].aliases


def test_a_closed_account_is_one_writer_within_a_chat_of_two(tree):
    def chat(*names):
        people = {"participants": [{"name": name} for name in names]}
        return json.dumps(json.loads(messenger([("Facebook user", "Hi")])) | people)

    direct = {"channel": {"id": "7", "type": "DirectTextChat"}}
    files = {
        "messages/inbox/a/message_1.json": chat("Bo", "Facebook user"),
        "messages/inbox/a/message_2.json": chat("Bo", "Facebook user"),
        "messages/inbox/b/message_1.json": chat("Bo", "Facebook user"),
        "messages/inbox/c/message_1.json": chat("Bo", "Facebook user", "Facebook user"),
        "x.json": dumped(json.loads(discord([("", "Hi")], author=GONE)) | direct),
        "y.json": discord([("", "Hi")], author=GONE | {"id": "55"}),
    }
    assert [each.author for each in read_texts([tree(files)])] == [
        "Facebook user in a", "Facebook user in a", "Facebook user in b", None, "Deleted User in 7", "55"
    ]  # fmt: skip


@pytest.mark.parametrize("mark", ["(edited)", "(bearbeitet)", "(muokattu)", "(編集済み)"])
def test_only_the_last_version_of_an_edited_message_is_read(documents, mark):
    sent = [
        ("Bo", f"see you at the pier at ten {mark}"),
        ("Al", "see you at the pier"),
        ("Bo", "bring the oars (both)"),
        ("Bo", f"see you at the peir at ten {mark}"),
        ("Bo", "see you at the peir"),
    ]
    assert said(documents("a.json", messenger(sent))) == [
        ("Bo", "see you at the pier at ten"),
        *sent[1:3],
    ]


def test_only_the_last_version_of_an_edited_post_is_read(documents):
    control = {"editTweetIds": ["1", "2", "3"]}
    edit = {"edit": {"initialTweetId": "1", "editControlInitial": control}}
    posts = [
        tweet("One", edit_info={"initial": control}),
        tweet("Three", id_str="3", edit_info=edit),
        tweet("Two", id_str="2", edit_info=edit),
        tweet("Four", id_str="4", edit_info={"initial": {"editTweetIds": ["4"]}}),
    ]
    assert [each.text for each in documents("tweets.js", script("tweets", posts))] == [
        "Three",
        "Four",
    ]


SAID = "i will bring the varnish on friday, if it stays dry"


@pytest.mark.parametrize(
    "reaction",
    [
        f"Tykkäsi viestistä ”{SAID}”",
        f"A ajouté un « J’aime » à «\xa0{SAID}\xa0»",
        f"„{SAID}“ hervorgehoben",
        f"「{SAID}」に「いいね」と応答",
        f"赞了“{SAID}”",
        f"Ha reaccionado con ❤️ a “{SAID[:30]}…”",
        f"Ha aggiunto “Mi piace” a “{SAID}”",
        '\u200aРеакция \u200c👍\u200c удалена из "\u200aa message that is gone\u200a"\u200a',
        "Понравилось «a message that is gone»",
        "Reacted 👍 to an image",
    ],
)
def test_a_reaction_in_any_language_is_left_out(documents, reaction):
    typed = [
        'I am reading "Emma"',
        f'who said "{SAID}"?',
        'Say "the varnish"',
        f'"{SAID}" is what you wrote to me last week and the week before',
    ]
    sent = [("Bo", reaction), ("Ida", SAID), *(("Bo", text) for text in typed)]
    assert said(documents("a.xml", sms(sent))) == sent[1:]


@pytest.mark.parametrize(
    ("one", "other", "writers"),
    [
        ("+4520123456", "20 12 34 56", 1),
        ("6123456", "003546123456", 1),
        ("+79161234567", "89161234567", 1),
        ("+6421123456", "021123456", 1),
        ("+4520123456", "+4720123456", 2),
        ("07700900123", "07800900123", 2),
        ("12345", "912345", 2),
    ],
)
def test_a_number_is_one_contact_however_it_is_written(documents, one, other, writers):
    rows = "".join(
        f'<sms address="{each}" type="1" body="Hi" contact_name="Bo"/>' for each in (one, other)
    )
    assert len({each.author for each in documents("a.xml", backup(rows))}) == writers


def test_a_contact_who_first_writes_in_a_group_has_a_name(documents):
    rows = (
        '<mms address="+15550100123~+15550100999" msg_box="1" contact_name="Al, Bo"><parts>'
        '<part ct="text/plain" text="One"/></parts><addrs><addr address="+15550100123" type="137"/></addrs></mms>'
        '<sms address="5550100123" type="2" body="Two" contact_name="Bo"/>'
    )
    assert said(documents("a.xml", backup(rows))) == [("Bo", "One"), ("owner", "Two")]


@pytest.mark.parametrize(
    ("messages", "account"), [("messages", "account"), ("メッセージ", "アカウント")]
)
def test_discords_own_data_package(tree, messages, account):
    files = {
        "README.txt": "About your data.",
        f"{account}/user.json": dumped({"id": "1", "username": "zoe"}),
        f"{account}/avatar.png": PICTURE,
        "Activity/tns/events-2024-00000-of-00001.json": '{"event_type": "x"}',
        f"{messages}/index.json": "{}",
        f"{messages}/7/channel.json": "{}",
        f"{messages}/7/messages.csv": table("ID,Timestamp,Contents,Attachments", [[1, "2019", "One", ""], [2, "2019", "", "a.png"]]),
        f"{messages}/c8/channel.json": "{}",
        f"{messages}/c8/messages.json": dumped([{"ID": 3, "Timestamp": "2024", "Contents": "<@12> Two <:boat:34>"}]),
        f"{messages}/c9/channel.json": "{}",
        f"{messages}/c9/messages.json": "[]",
    }  # fmt: skip
    assert said(read_texts([folder := tree(files)])) == [("zoe", "One"), ("zoe", "Two :boat:")]
    assert said(read_texts([folder / messages])) == [("owner", "One"), ("owner", "Two :boat:")]


def test_a_slack_export_of_several_workspaces(tree):
    users = [{"id": "U1", "real_name": "Bo Lund"}, {"id": "U2", "name": "build", "is_bot": True}]
    files = {
        "org_users.json": dumped(users),
        "teams/club/channels.json": "[]",
        "teams/club/boats/2024-05-07.json": slack(
            [("1", "One"), ("2", "Passed")], user_profile=None
        ),
    }
    assert said(read_texts([tree(files)])) == [("Bo Lund", "One")]


def test_messengers_encrypted_chats_share_a_folder_of_media(tree):
    chat = dumped({"messages": [{"senderName": "Bo", "timestamp": 1, "text": "One"}]})
    files = {"Bo_1.json": chat, "media/0a1b2c3d-4e5f.pdf": "%PDF-", "media/a.jpeg": PICTURE}
    assert said(read_texts([tree(files)])) == [("Bo", "One")]
