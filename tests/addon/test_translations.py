"""The catalogues that both editors share are whole, and hold nothing that is no longer said."""

import re

import pytest

from blender_addon.idpcs_blender.ui.phrases import PLACEHOLDER, Phrases
from idpcs.operations.checks import ScenarioCheck
from idpcs.operations.scenario import Scenario
from idpcs.planner.direct.grammar import parse_command
from tests.support import catalogues
from tests.support.catalogues import CHINESE, LOCALE, SIDECAR_SAYS, catalogue, in_language

OF_THE_SIDECAR = ("messages", "steps", "parts")
LOOSE_ENDS = " .,;:?()“”`"


@pytest.mark.parametrize("language", CHINESE)
def test_every_phrase_is_translated_and_none_is_unused(language):
    used = catalogues.dock_phrases() | catalogues.blender_phrases() | catalogues.code_phrases()
    translated = {phrase for phrase, text in catalogue(language, "panels").items() if text}
    assert used - translated == set(), f"add these to {LOCALE / language}/panels.po"
    assert translated - used == set(), "nothing says these"


@pytest.mark.parametrize("name", OF_THE_SIDECAR)
def test_both_scripts_have_the_same_sentences(name):
    simplified, traditional = (catalogue(language, name) for language in CHINESE)
    assert simplified.keys() == traditional.keys() >= catalogue("en", name).keys()
    assert all([*simplified.values(), *traditional.values()])


@pytest.mark.parametrize("language", CHINESE)
@pytest.mark.parametrize("name", ["panels", *OF_THE_SIDECAR])
def test_placeholders_agree(language, name):
    in_english = catalogue("en", name)
    for key, text in catalogue(language, name).items():
        given, shown = PLACEHOLDER.findall(key[1]), PLACEHOLDER.findall(in_english.get(key, key[1]))
        assert len(set(given)) == len(given), key
        assert set(PLACEHOLDER.findall(text)) == set(shown) <= set(given), key


def test_the_sidecar_still_says_each_sentence():
    strings = {text.strip(LOOSE_ENDS) for text in catalogues.sidecar_strings()}
    everything = "\0".join(["", *strings, ""])

    def is_said(words, start=""):
        """In one string of the code, or in several that are joined."""
        if start + words in everything:
            return True
        cuts = ((words[: gap.start()], words[gap.end() :]) for gap in re.finditer("[ ,;]+", words))
        return any(f"{start}{head}\0" in everything and is_said(rest, "\0") for head, rest in cuts)

    phrases = [phrase for name in OF_THE_SIDECAR for _, phrase in catalogue(CHINESE[0], name)]
    gone = [
        phrase
        for phrase in phrases
        if not all(is_said(words.strip(LOOSE_ENDS)) for words in PLACEHOLDER.split(phrase))
    ]
    assert gone == [], f"reword these in {LOCALE}/*/*.po as the sidecar now says them"


@pytest.mark.parametrize("language", ["en", *CHINESE])
def test_the_welcome_page_offers_real_commands(language):
    page = (catalogues.ADDON / "dock/pages/welcome_page.gd").read_text(encoding="utf-8")
    examples = re.findall('&"(.+)",', page.partition("const SENTENCES")[0])
    assert examples
    for example in examples:
        assert parse_command(in_language(language, example)) == parse_command(example) is not None


def speaking(language):
    known = {
        phrase: text for name in OF_THE_SIDECAR for (_, phrase), text in catalogue(language, name).items()
    }
    phrases = Phrases(LOCALE)
    phrases.translate = lambda phrase, _context: known.get(phrase, phrase)
    return phrases


@pytest.mark.parametrize(("language", "kind", "text", "said"), SIDECAR_SAYS)
def test_blender_rewords_the_sidecar(language, kind, text, said):
    assert getattr(speaking(language), kind)(text) == (said or text)


def test_the_refusals_of_keep_undo_and_rollback_are_translated():
    modules = ("commits", "commit_journal", "keeping", "standards", "journal", "reversals", "diffs")
    refusals = list(catalogues.refusals("adapters/git/*.py", *(f"workflow/{name}.py" for name in modules)))
    phrases = speaking(CHINESE[0])
    assert refusals
    assert [each for each in refusals if phrases.message(each) == each] == []


@pytest.mark.parametrize("language", CHINESE)
@pytest.mark.parametrize("always", [[], ["a"]])
@pytest.mark.parametrize("asserts", range(3))
def test_the_title_of_a_scenario_is_translated(language, always, asserts):
    scenario = Scenario(always=always, steps=[{"wait": 1}, *[{"assert": "$A.b == 1"}] * asserts])
    assert not re.search("[a-z]{2}", speaking(language).message(ScenarioCheck(scenario=scenario).title))
