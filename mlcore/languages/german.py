from mlcore.languages.inflected import InflectedLanguage, without_accents, word_set


class German(InflectedLanguage):
    function_words = word_set("""
        ab aber alle allem allen aller alles als also am an andere anderen anderer anderes auch auf aus bei beim bereits
        bin bis bitte bzw da dabei dadurch dafür daher damit dann darf das dass daß dem den denen denn der deren des
        dessen die dies diese diesem diesen dieser dieses doch dort du durch dürfen ein eine einem einen einer eines
        einige er es etwa etwas falls für gegen haben hat hatte hatten hier ich ihm ihn ihnen ihr ihre ihrem ihren ihrer
        ihres im immer in indem ins ist jede jedem jeden jeder jedes jedoch kann kein keine keinem keinen keiner können
        konnte könnte man mehr mein meine mich mir mit muss muß müssen nach nicht nichts noch nun nur ob oder ohne schon
        sehr sei sein seine seinem seinen seiner seit sich sie sind so soll sollen sollte sollten sondern sowie über um
        und uns unser unsere unter usw vom von vor während war wäre waren was weil welche welchem welchen welcher
        welches wenn wer werden wie wieder wir wird wo worden wurde würde wurden zu zum zur zwischen
    """)
    linking_words = word_set("der des von für zur zum")
    loose_words = word_set("der des")
    general_words = word_set("""
        aktuelle aktuellen angegebene angegebenen ausgewählte ausgewählten beispiel drei erste ersten folgende folgenden
        letzte letzten nächste nächsten neue neuen neuer neues verschiedene vorherige weitere zwei zweite zweiten
    """)
    noun_markers_before = word_set("der die das den dem des ein eine einem einen einer eines im zum zur diese dieser")
    endings = (
        ("noun", ("ung", "heit", "keit", "schaft", "tion", "tät", "nis", "ismus")),
        ("verb", ("ieren",)),
        ("adverb", ("weise",)),
        ("adjective", ("lich", "isch", "bar", "los", "ig")),
    )

    def lemma(self, word: str) -> str:
        """Keys are in lower case, while the dictionary lists nouns with their capital."""
        as_noun = super().lemma(word.capitalize())
        return as_noun if as_noun != word else super().lemma(word)

    def variant_key(self, term: str) -> str:
        """A compound is the same closed, hyphenated or open."""
        *modifiers, head = self.key(term).split() or [""]
        return without_accents(self.stem("".join([*map(self.stem, modifiers), head]).replace("-", "")))
