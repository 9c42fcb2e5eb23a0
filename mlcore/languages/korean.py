import sys
import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mlcore.errors import InputError
from mlcore.languages import shape
from mlcore.languages.inflected import word_set
from mlcore.languages.unspaced import UnspacedLanguage
from mlcore.records import Span

NOMINAL_TAGS = ("NNG", "NNP", "XPN", "XSN", "XR", "SL", "SH", "SN")
PARTS_OF_SPEECH = {"NN": "noun", "VV": "verb", "VA": "adjective", "MA": "adverb"}

_lock = threading.Lock()


def needs_package() -> str:
    """With a command for this very installation, since uv and pipx make one that has no pip of its own."""
    home, python = Path(sys.prefix), f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if (home / "pipx_metadata.json").exists():
        command = f"pipx inject {home.name} kiwipiepy"
    elif find_spec("pip"):
        command = f"{python} -m pip install kiwipiepy"
    else:
        command = f"uv pip install --python {python} kiwipiepy"
    return f"Korean needs an extra package. Install it with: {command}"


@cache
def _analyser() -> Any:
    try:
        import kiwipiepy
    except ImportError:
        raise InputError(needs_package()) from None
    return kiwipiepy.Kiwi(num_workers=1)


def _morphemes(text: str) -> Any:
    with _lock:
        return _analyser().tokenize(text)


class Korean(UnspacedLanguage):
    """Written with spaces, but particles cling to their nouns, so a segmenter has to take them off.

    Keys have no spaces, because compounds are written both with and without them.
    """

    function_words = word_set("""
        이 가 은 는 을 를 의 에 에서 에게 으로 로 와 과 도 만 부터 까지 보다 나 이나 및 또는 그 저 것 수 등 들 때 중
        경우 하 한 할 함 해 하는 하고 하여 하면 합니다 된 될 되 되는 됩니다 있 없 않 입니다 습니다 다 고 면 지 기 게 어
        아 인 모든 각 대한 위해
    """)
    noun_markers_after = word_set("이 가 은 는 을 를 의 에 에서 으로 로 와 과")

    def split_run(self, run: str) -> list[Span]:
        spans: list[Span] = []
        for morpheme in _morphemes(run):
            if spans and morpheme.start < spans[-1][1]:  # morphemes that share a syllable stay together
                spans[-1] = (spans[-1][0], max(morpheme.end, spans[-1][1]))
            else:
                spans.append((morpheme.start, morpheme.end))
        return spans

    def tidy(self, spelling: str) -> str:
        return " ".join(spelling.split())

    def role(self, word: str) -> int:
        role = super().role(word)
        if role == shape.ANYWHERE and self.script_run.fullmatch(word):
            tags = [morpheme.tag for morpheme in _morphemes(word)]
            if tags == ["NNB"]:  # on its own, a suffix such as the 식 of 표현식 is read as a bound noun
                return shape.INSIDE | shape.LAST
            return role if all(tag in NOMINAL_TAGS for tag in tags) else 0
        return role

    def part_of_speech(self, term: str) -> str:
        key = self.key(term)
        if not self.script_run.fullmatch(key):
            return ""
        names = [PARTS_OF_SPEECH.get(morpheme.tag[:2]) for morpheme in _morphemes(key)]
        return next((name for name in reversed(names) if name), "other")
