import regex

from mlcore.languages.base import MARKUP, WORD
from mlcore.languages.inflected import InflectedLanguage, word_set

CLITIC = r"['’](?:[sSdm]|ll|re|ve)\b"


class English(InflectedLanguage):
    function_words = word_set("""
        a about above across after again against all along already also although always am among an and another any
        anyone anything are aren aren't around as at be because been before being below between both but by can can't
        cannot could couldn couldn't did didn didn't do does doesn doesn't doing don don't during each e.g eg either
        else etc even ever every everything for from had has hasn hasn't have haven haven't having he hence her here him
        his how however i i.e ie if in instead into is isn isn't it its itself just may me might more most much must my
        neither never no nor not now of often on once one ones onto or other others otherwise our ours over per please
        rather same several shall she should shouldn shouldn't since so some someone something still such than that the
        their theirs them themselves then there therefore these they this those though through thus to too toward
        towards under unless until upon us very via was wasn wasn't we were weren weren't what whatever when whenever
        where whereas whether which while who whom whose why will with within without won won't would wouldn wouldn't
        yet you your yours yourself 's 'd 'm 'll 're 've 't n't
    """)
    linking_words = word_set("of")
    loose_words = word_set("of")
    general_words = word_set("""
        above additional appropriate available basic certain correct corresponding current different entire example
        examples existing few first following given invalid last many maximum minimum multiple necessary new next old
        original particular possible previous second see selected similar simple single specific specified third three
        total two use used uses using valid various whole
    """)
    noun_markers_before = word_set("a an the each every any no its their your of this these")
    token_pattern = regex.compile(rf"{MARKUP}|\w+(?:-\w+)*(?={CLITIC})|{WORD}|{CLITIC}|\S")
    endings = (
        ("noun", ("tion", "sion", "ment", "ness", "ity", "ance", "ence", "ship", "ism", "ure", "ogy", "mbly", "mily")),
        ("verb", ("ize", "ify", "yze", "pply", "iply")),
        ("adverb", ("ly",)),
        ("adjective", ("ous", "less", "ful", "ical", "ible")),
    )

    def variant_key(self, term: str) -> str:
        """Stems the words as one, so that "file names" meets "filename"."""
        words = self.key(term).replace("-", " ").split()
        if "of" in words[1:-1]:
            return super().variant_key(term)
        modifiers = [word if word.endswith("ss") or len(word) < 4 else word.removesuffix("s") for word in words[:-1]]
        return self.stem("".join(modifiers + words[-1:]))

    def base_form(self, term: str) -> str:
        """Only the head inflects. In a longer term it is a noun, so "line endings" keeps its "-ing"."""
        head, of, rest = self.key(term).partition(" of ")
        modifiers, last = regex.fullmatch(r"(.*[ -])?(.*)", head).groups("")
        lemma = self.lemma(last)
        if last.endswith("ings"):
            lemma = last[:-1]
        elif (modifiers or of) and last.endswith(("ing", "ed")):
            lemma = last
        return modifiers + lemma + of + rest

    def part_of_speech(self, term: str) -> str:
        key = self.key(term)
        if key.endswith(("ed", "ing")) and key not in self.function_words and self.lemma(key) != key:
            return "verb"
        return super().part_of_speech(term)
