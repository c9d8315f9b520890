"""What browsers do differently: walking a dropped folder, and printing."""

import base64
import shutil

import pypdfium2
from firefox import Firefox
from support import EXAMPLES, need


def test_a_folder_is_dropped_and_the_report_is_printed(served, tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    need(program and shutil.which("xvfb-run"), "Firefox or Xvfb is not installed")
    for number in "123":
        shutil.copytree(EXAMPLES / f"case/others/writer-0{number}", f"three/writer-{number}")
    job = served.job("attribute")
    with Firefox(program, tmp_path / "profile") as firefox:
        firefox("Navigate", url=served.address)
        base = firefox("ExecuteScript", script="return document.body.dataset.base", args=[])
        firefox("Navigate", url=f"{served.origin}{base}/jobs/{job['id']}")
        firefox.drop(tmp_path / "three", "#candidates .drop")
        firefox.find("#candidates .read tbody tr:nth-child(9)")
        served.upload(job, "questioned", "letter.txt", (EXAMPLES / "case/letter.txt").read_bytes())
        firefox("ElementClick", id=firefox.find(".options .primary"))
        headline = firefox("GetElementText", id=firefox.find(".report h1"))
        printed = pypdfium2.PdfDocument(base64.b64decode(firefox("Print")))
    (result,) = served.call("GET", f"/jobs/{job['id']}")["result"]
    assert {each["author"] for each in result["candidates"]} == {f"writer-{n}" for n in "123"}
    pages = [" ".join(each.get_textpage().get_text_range().split()) for each in printed]
    assert headline in pages[0] and "Change and weigh again" not in pages[0]
    assert any("Appendix" in each for each in pages[1:])
