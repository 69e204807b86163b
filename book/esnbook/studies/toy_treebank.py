"""A treebank of the 2008 language, on which the method for real speech runs in seconds."""

from esnlab import frank2008


def toy_treebank(sentences: int, seed: int) -> str:
    """Sentences of the true grammar with their dependency trees, in the CoNLL-U format."""
    grammar = frank2008.true_grammar()
    tag_of = {"that": "PRON"}
    for category, tag in {"N": "NOUN", "V": "VERB", "P": "ADP"}.items():
        tag_of |= dict.fromkeys(grammar.category(category), tag)
    lines = []
    for words in grammar.sample(sentences, seed):
        tags = [tag_of[word] for word in words]
        links = dependencies(tags)
        for n, (word, tag) in enumerate(zip(words, tags)):
            head, relation = links[n]
            lines.append(f"{n + 1}\t{word}\t_\t{tag}\t_\t_\t{head + 1}\t{relation}\t_\t_\n")
        lines.append("\n")
    return "".join(lines)


def dependencies(tags: list[str]) -> dict[int, tuple[int, str]]:
    """For each word's place, from 0: the place of its head, and its relation to that."""
    links = {}

    def noun_phrase(noun: int) -> int:
        """Link what modifies this noun, and return the place after the phrase."""
        first, second, third = noun + 1, noun + 2, noun + 3
        match tags[first:third]:
            case ["ADP", "NOUN"]:
                links.update({first: (second, "case"), second: (noun, "nmod")})
                return noun_phrase(second)
            case ["PRON", "VERB"]:
                links.update({first: (second, "nsubj"), third: (second, "obj")})
                links[second] = noun, "acl:relcl"
                return noun_phrase(third)
            case ["PRON", "NOUN"]:
                links.update({first: (third, "obj"), second: (third, "nsubj")})
                links[third] = noun, "acl:relcl"
                return third + 1
        return first

    verb = noun_phrase(0)
    noun_phrase(verb + 1)
    return links | {0: (verb, "nsubj"), verb: (-1, "root"), verb + 1: (verb, "obj")}
