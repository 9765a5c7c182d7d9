"""The report on a file of `interopbench watch`."""

import pytest
from synthetic import case, run, watched

FORMS = [[], ["--markdown", "-"], ["--html", "-"]]


@pytest.mark.parametrize("flags", FORMS)
def test_every_form_has_the_loss_the_finding_and_the_command(report, flags):
    text = report(watched(summary=["The program wrote this."]), *flags).prose
    for words in ("The program wrote this.", "cost you 21.00 of your 23.00 ms", "Map them in one call.",
                  "The estimated saving is 20.67 ms", "interopbench advise --count 64"):
        assert words in text


def test_a_file_with_no_sentences_gives_its_facts(report):
    assert "It ran 300 steady frames of 23.00 ms. Hand-offs a frame: 64" in report(watched()).prose
    assert "signal 11" in report(watched(ending="signal 11")).prose
    unseen = watched(findings=[], frames=0, metrics={}, advise=[], problem="It never used CUDA.")
    assert "Nothing was seen. It never used CUDA." in report(unseen).prose


@pytest.mark.parametrize("flags", FORMS)
def test_it_stands_beside_a_result(report, flags):
    text = report(watched(), run([case(frame_us=300)]), *flags).prose
    assert "many-hand-offs" in text and "300 µs" in text


@pytest.mark.parametrize("flags", FORMS[1:])
def test_its_text_stays_text(report, flags):
    assert "<b>x" not in report(watched(program="<b>x", notes=["<b>x"], advise=["<b>x"]), *flags).out


def test_what_needs_cases_refuses_it(report):
    for arguments in ([watched(), "--csv", "-"], [watched(), "--chart", "-"],
                      ["compare", watched(), run([])]):
        refused = report(*arguments)
        assert refused.status == 2 and "interopbench watch" in refused.err
    assert "At frames" in report(watched(frames="many")).err
