import threading
from functools import cache
from typing import Any

import regex

from mlcore.languages import shape
from mlcore.languages.base import Token
from mlcore.languages.inflected import word_set
from mlcore.languages.unspaced import UnspacedLanguage
from mlcore.records import Span

PARTS_OF_SPEECH = {"名詞": "noun", "動詞": "verb", "形容詞": "adjective", "形状詞": "adjective", "副詞": "adverb"}
AFFIX_ROLES = {"接頭辞": shape.FIRST | shape.INSIDE, "接尾辞": shape.INSIDE | shape.LAST}
VERB_ENDINGS = word_set(
    "ます まし ませ ましょう た たい たく たら たり て ない なく なかっ なけれ ず つつ ながら られ られる 、"
)
HIRAGANA_SUFFIXES = word_set("つき づけ ずみ なし")
HIRAGANA = regex.compile(r"\p{Hiragana}+")
KATAKANA = regex.compile(r"[\p{Katakana}ー]{2,}")
KANJI = regex.compile(r"\p{Han}")
OKURIGANA = regex.compile(r"(?<=\p{Han})[いきぎしちびみりえけげせてべめれ](?![\p{Hiragana}])")
SPELLING_MARKS = str.maketrans("ァィゥェォヂヅ", "アイウエオジズ", "ー・-")
V_SOUNDS = {"ヴァ": "バ", "ヴィ": "ビ", "ヴェ": "ベ", "ヴォ": "ボ", "ヴ": "ブ"}

_thread = threading.local()


@cache
def _dictionary() -> Any:
    import sudachipy  # only a project with Japanese pays for it

    return sudachipy.Dictionary(dict="small")


def _morphemes(text: str) -> Any:
    if not hasattr(_thread, "tokenizer"):  # Sudachi raises when threads share a tokenizer
        # Reading a word's other fields from the dictionary takes a sixth of the time.
        _thread.tokenizer = _dictionary().tokenizer(mode="A", fields={"pos", "split_a", "dictionary_form"})
    return _thread.tokenizer.tokenize(text)


def _is_verbal_noun(tags: tuple[str, ...]) -> bool:
    """The continuative form, as in 読み取り専用, which the dictionary often tags as a verb."""
    return tags[0] == "動詞" and tags[5] == "連用形-一般"


class Japanese(UnspacedLanguage):
    function_words = VERB_ENDINGS - {"、"} | word_set("""
        の に は を が と で も へ や か な ね よ ば だ です でし でしょう から まで より など のみ だけ ほど し さ せ
        する すれ れ れる せる い いる あり ある あっ なり なる なっ でき できる おり おく ん ぬ う べき ください これ
        それ あれ どれ この その あの どの ここ そこ どこ こちら どちら いずれ これら それら ら こと もの ため よう とき
        ところ ほう わけ はず まま うち ごと たち ほか すべて 全て いく つ また および 及び または 又は もし しかし
        ただし そして つまり なお とても あなた 私 我々 何 場合 際 事 為 等 以下 以上 上記 下記 ほとんど それぞれ
        たくさん さまざま いくつ かも しれ つい よっ よる おけ おい たとえば 例えば
    """)
    linking_words = word_set("・")
    general_words = word_set("第 時 中 内 後 前 上 下 用 例 現在 今 次 他 別 同 当該")
    noun_markers_after = word_set("を が は の に で と も や から へ")

    def split_run(self, run: str) -> list[Span]:
        return [(morpheme.begin(), morpheme.end()) for morpheme in _morphemes(run)]

    def tokenize(self, text: str) -> list[Token]:
        tokens = []
        for match in self.token_pattern.finditer(text):
            at = match.start()
            if not match.lastindex:
                tokens.append(Token(match.group(), at, match.end(), "noun" if match.group()[0].isalpha() else "other"))
                continue
            for morpheme in _morphemes(match.group()):
                start, end = at + morpheme.begin(), at + morpheme.end()
                if end > start:
                    name = PARTS_OF_SPEECH.get(morpheme.part_of_speech()[0], "other")
                    tokens.append(Token(text[start:end], start, end, name))
        return tokens

    def role(self, word: str) -> int:
        if word in HIRAGANA_SUFFIXES:
            return shape.INSIDE | shape.LAST
        if word in VERB_ENDINGS:
            return shape.ENDING
        role = super().role(word)
        if role != shape.ANYWHERE or word.isascii() or KATAKANA.fullmatch(word):
            return role
        tags = [morpheme.part_of_speech() for morpheme in _morphemes(word)]
        if HIRAGANA.fullmatch(word):
            return role if len(word) > 2 and len(tags) == 1 and tags[0][0] == "名詞" else 0
        if not all(tag[0] in ("名詞", "形状詞", *AFFIX_ROLES) or _is_verbal_noun(tag) for tag in tags):
            # A lone kanji out of context may be read as a verb or an adjective; the next word will tell.
            return role | shape.STEM if len(word) == 1 else 0
        if _is_verbal_noun(tags[-1]) or HIRAGANA.match(word[-1]):
            return role | shape.STEM
        if len(word) > 1 and len(tags) == 1:
            return AFFIX_ROLES.get(tags[0][0], role)
        return {"的": shape.INSIDE | shape.LAST, "化": shape.INSIDE | shape.LAST, "各": 0}.get(word, role)

    def variant_key(self, term: str) -> str:
        """Drops ー, ・ and the okurigana of compounds, and folds the two ways to write foreign sounds."""
        key = self.key(term)
        for sound, plain in V_SOUNDS.items():
            key = key.replace(sound, plain)
        if len(KANJI.findall(key)) > 1:
            key = OKURIGANA.sub("", key)
        return key.translate(SPELLING_MARKS) or key

    def base_form(self, term: str) -> str:
        key = self.key(term)
        morphemes = list(_morphemes(key)) if self.script_run.fullmatch(key) else []
        while len(morphemes) > 1 and morphemes[-1].part_of_speech()[0] == "助動詞":
            morphemes.pop()
        if not morphemes:
            return key
        last = morphemes[-1]
        if last.end() == len(key) and _is_verbal_noun(last.part_of_speech()):
            return key
        inflects = last.part_of_speech()[0] in ("動詞", "形容詞")
        return key[: last.begin()] + (last.dictionary_form() if inflects else last.surface())

    def sure_part_of_speech(self, term: str) -> str:
        """A noun that takes する or な may stand for a verb or an adjective."""
        last = self.words(term)[-1] if self.is_term(term) else ""
        tags = _morphemes(last)[-1].part_of_speech() if self.script_run.fullmatch(last) else ("",) * 3
        return "noun" if tags[0] == "名詞" and not tags[2].endswith("可能") else ""

    def part_of_speech(self, term: str) -> str:
        tokens = self.tokenize(self.key(term))
        if len(tokens) > 1 and self.is_term(term):
            return "adjective" if tokens[-1].text in ("的", "可能") else "noun"
        content = [token.part_of_speech for token in tokens if token.part_of_speech != "other"]
        return content[-1] if content else "other"
