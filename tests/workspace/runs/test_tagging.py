"""ASGALF's POS features, with a real spaCy model."""

from importlib.util import find_spec

import pytest
from support import EXAMPLES, need, write_pan

import whosehand
from whosehand.features.count_cache import CountCache
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import PartsOfSpeech
from whosehand.features.tagging import Tagger
from whosehand.features.text import Text

MODEL = "en_core_web_sm"


@pytest.fixture
def tagger():
    need(find_spec(MODEL), f"the spaCy model {MODEL} is not installed")
    return Tagger.find(MODEL)


def test_words_are_joined_to_their_tags(tagger):
    library = CountCache()
    digest = library.add("I saw the saw.")
    features, text = FeatureSet(PartsOfSpeech(tagger, with_words=True)), Text("I saw the saw.")
    text.tags[tagger] = tagger.tag(text.string)
    spelt = features.occurrences(text).spell_all(library.counts(features, [digest])[0].keys)
    assert {"saw-VBD", "saw-NN"} <= set(spelt)


def test_tags_are_recorded_and_cached(tagger, tmp_path, monkeypatch):
    with whosehand.open(tmp_path / "pos.db") as workspace:
        workspace.ingest_pan(EXAMPLES / "pan", "letters")
        workspace.run("letters", "asgalf", name="plain")
        workspace.run("letters", "asgalf", {"pos": MODEL}, name="tagged")
        monkeypatch.delattr(Tagger, "tag")
        assert workspace.run("letters", "asgalf", {"pos": MODEL, "threshold": 3}).scored == 20
        assert workspace.results("plain") != workspace.results("tagged")
        assert workspace.run_record("plain").run.settings["pos"] == ""
        assert workspace.run_record("tagged").run.versions["tagger"].startswith(f"{MODEL} 3.")
        workspace.ingest_pan(write_pan(tmp_path / "pan", range(4)), "pan")
        (tmp_path / "pan/contents.json").write_text('{"language": "Dutch"}')
        workspace.ingest_pan(tmp_path / "pan", "dutch")
        with pytest.raises(whosehand.WhosehandError, match="is for english"):
            workspace.run("dutch", "asgalf", {"pos": MODEL})


def test_a_missing_model_says_how_to_get_one(cli, tmp_path):
    cli("ingest", "pan", write_pan(tmp_path / "pan", range(4)), "--name", "pan")
    outcome = cli("run", "pan", "--method", "asgalf", "--set", "pos=xx_absent_sm")
    assert outcome.status == 1 and "spacy download xx_absent_sm" in outcome.err


def test_a_users_function_words_are_content(cli, tmp_path):
    cli("ingest", "pan", write_pan(tmp_path / "pan", range(8)), "--name", "pan")
    runs = []
    for words in ("the\nof\nand\n", "\ufeffAnd # a comment\r\nof the", "the\nof\nbut\n"):
        (tmp_path / "words.txt").write_text(words)
        setting = "function_words=@words.txt"
        runs.append(
            cli("run", "pan", "--method", "asgalf", "--set", setting, "--format", "json").json
        )
    assert [run["scored"] for run in runs] == [8, 0, 8]
