from mlcore.languages import shape
from mlcore.languages.inflected import word_set
from mlcore.languages.unspaced import UnspacedLanguage
from mlcore.records import Span

# By the first letter of jieba's tag.
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "b": "adjective", "d": "adverb"}
GRAMMATICAL_TAGS = frozenset("cdeopruy")


def _tags(text: str) -> list[str]:
    import rjieba  # loads its dictionary

    return [tag for _, tag in rjieba.tag(text)]


class Chinese(UnspacedLanguage):
    function_words = word_set("""
        的 地 得 了 着 过 過 是 在 有 和 与 與 或 或者 及 以及 而 并 並 但 但是 也 都 就 还 還 又 不 没 沒 没有 沒有 把
        被 将 將 对 對 从 從 到 向 为 為 以 于 於 由 给 給 让 讓 这 這 那 此 该 該 其 之 所 个 個 些 一个 一個 一些 这个
        這個 这些 這些 我 你 您 他 她 它 我们 我們 吗 嗎 呢 吧 会 會 能 要 可以 可能 必须 必須 应该 應該 请 請 如果 则
        則 时 時 中 上 下 等 每 每个 每個 所有 来 來 去
    """)
    noun_markers_before = word_set("的 个 個 一个 一個 该 該 此 这个 這個 这些 這些 每个 每個")
    noun_markers_after = word_set("的 中 是")

    def split_run(self, run: str) -> list[Span]:
        import rjieba  # loads its dictionary

        return [(start, end) for _, start, end in rjieba.tokenize(run)]

    def role(self, word: str) -> int:
        role = super().role(word)
        if role == shape.ANYWHERE and len(word) > 1 and self.script_run.fullmatch(word):
            return 0 if all(tag[0] in GRAMMATICAL_TAGS for tag in _tags(word)) else role
        return role

    def part_of_speech(self, term: str) -> str:
        key = self.key(term)
        if not self.script_run.fullmatch(key):
            return ""
        tag = _tags(key)[-1]
        return "noun" if tag == "vn" else PARTS_OF_SPEECH.get(tag[0], "other" if key in self.function_words else "")
