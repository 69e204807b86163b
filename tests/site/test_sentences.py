"""The one reader of sentences: the same in every box, with hints that lead somewhere."""

import random

import pytest
from playwright.sync_api import expect

from esnbook.chapters.reservoir import understand
from esnlab import frank2006, frank2008

BOXES = {
    "03-reservoir": frank2008.true_grammar(),
    "07-strong-systematicity": frank2006.true_grammar(),
}
# What is typed, and the words of the sentence that is read from it.
SPELLINGS = {
    "“Boys, see girls!”": "boys see girls",
    "'BOYS' (see) «girls».": "boys see girls",
    "boys see girls. Cats see": "cats see",
    "boys see girls [end] cats": "cats",
    "boys see girls.cats": "cats",
    "boys. see girls": "boys",
    "boys see ...": "boys see",
    "boys... see girls…": "boys see girls",
    "boys see <i>tigers</i> mice": "boys see",
    "boys see see": "boys see",
}
BOX_TO_WORDS = "box => document.querySelector('.esn-palette').offsetTop - box.offsetTop"
# Choose among the words that the hint names, or else among all. Then undo it all.
FOLLOW = """([text, dice]) => {
    const [box, hint] = ["textarea", ".esn-hint"].map((kind) => document.querySelector(kind));
    const buttons = () => [...document.querySelectorAll(".esn-chart button:not([hidden])")];
    const press = (label) => buttons().findLast((button) => button.textContent === label).click();
    box.value = text;
    for (const event of ["input", "blur"]) box.dispatchEvent(new Event(event));
    const [texts, hints, undone] = [[text], [hint.textContent], []];
    for (const die of dice) {
        if (hint.textContent.endsWith("is a whole sentence.")) break;
        const keys = buttons().filter((button) => button.closest(".esn-palette"));
        let words = keys.map((key) => key.textContent);
        words = hint.textContent.match(/such as (.*)\\.$/)?.[1].split(", ") ?? words;
        press(words[0] === "[end]" ? "[end]" : words[die % words.length]);
        texts.push(box.value);
        hints.push(hint.textContent);
    }
    for (const _ of texts.slice(1)) {
        press("Undo");
        undone.unshift(box.value);
    }
    return [texts, hints, undone];
}"""


def with_slips(words, vocabulary, rng):
    words = list(words)
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(words)), rng.choice([*vocabulary[1:], "the", "sea", "."])
        slips = [[other], [other, words[at]], [words[at][:-1] + "x"], [words[at]] * 2]
        words[at : at + 1] = rng.choice([*slips, []] if len(words) > 1 else slips)
    return " ".join(words)


@pytest.mark.parametrize("name", BOXES)
def test_hints_lead_from_any_slip_to_a_sentence_and_undo_leads_back(site, visit, name):
    page, grammar, rng = visit(site / f"book/{name}.html"), BOXES[name], random.Random(1)
    for sentence in grammar.sample(60, seed=2):
        typed, dice = with_slips(sentence, grammar.vocabulary, rng), rng.choices(range(99), k=40)
        texts, hints, undone = page.evaluate(FOLLOW, [typed, dice])
        made = texts[-1].replace("[end]", ".").split(".")
        assert not made[-1] and grammar.allows([part for part in made if part.strip()]).all()
        assert undone == texts[:-1]
        # After a tap no word is out of place: only those that the language lacks are left.
        assert not any("can’t" in hint for hint in hints[1:]), texts


@pytest.mark.parametrize("name", BOXES)
def test_quotes_capitals_and_full_stops_mean_the_same_everywhere(site, visit, name):
    page = visit(site / f"book/{name}.html", 390)
    for typed, sentence in SPELLINGS.items():
        page.locator("textarea").fill(f"{typed} ")
        offered = page.locator(".esn-palette button:visible").all_inner_texts()
        has_ended = typed.endswith(("”", "»."))
        following = BOXES[name].next_words("" if has_ended else sentence)
        assert offered == list(following.index[following > 0])
        assert understand(typed, BOXES[name])[0] == sentence.split()
    assert page.locator(".esn-chart i").count() == 0


@pytest.mark.parametrize("name", BOXES)
def test_enter_parts_two_words(site, visit, name):
    box = visit(site / f"book/{name}.html").locator("textarea")
    box.fill("")
    box.press_sequentially("\nboys\nsee\n\ngirls")
    expect(box).to_have_value("boys see girls")


def test_what_a_hint_says_and_a_tap_keeps(site, visit):
    page = visit(site / "book/03-reservoir.html", 390)
    box, hint = page.locator("textarea"), page.locator(".esn-hint")
    for typed, said, word, result in [
        ("the boys see", "“the” is not in this language", "boys", "boys see"),
        ("boys sea cats", "“sea” is not in this language", "see", "boys see cats"),
        ("Boys see gi ", "“gi” is not in this language", "giraffes", "Boys see giraffes"),
        ("boys cats", "“cats” can’t follow “boys”", "avoid", "boys avoid cats"),
        ("boys see!", "The sentence can’t end yet", "bats", "boys see bats!"),
    ]:
        box.fill(typed)
        assert hint.inner_text().startswith(f"{said}. Choose a word below, such as {word}")
        page.locator(".esn-palette").get_by_role("button", name=word, exact=True).click()
        assert box.input_value() == result
    box.fill("boys see girls that cats see")
    expect(page.locator(".esn-palette button:visible")).to_have_text(["[end]"])


def test_half_a_word_is_no_mistake_until_the_typing_stops(site, visit):
    page = visit(site / "book/03-reservoir.html", 390)
    box, hint, tops = page.locator("textarea"), page.locator(".esn-hint"), {}
    box.fill("")
    for letter in "girls with elephants chase giraffes from brothers. boys see girl":
        box.press_sequentially(letter)
        assert "Choose a word" not in hint.inner_text()
        top = box.evaluate(BOX_TO_WORDS)
        tops[top] = hint.inner_text()
    assert len(tops) == 1, f"the words jump: {tops}"
    assert box.evaluate("box => box.scrollHeight - box.scrollTop - box.clientHeight") < 12
    box.blur()
    expect(hint).to_contain_text("“girl” is not in this language")
    page.wait_for_url("**girl#*")
    page.reload()
    expect(hint).to_contain_text("“girl” is not in this language")
