"""The words that other tools, and people in other languages, use for a status, a part of speech, or yes and no."""

from lexicon.formats.records import TERM_TYPES
from mlcore.languages.keys import letters_key


def by_word(**meanings: str) -> dict[str, str]:
    return {letters_key(word) or word: meaning for meaning, words in meanings.items() for word in words.split()}


STATUS_WORDS = by_word(
    preferred="preferred standardized recommended bevorzugt empfohlen vorzugsbenennung privilégié recommandé "
    "préféré preferido recomendado preferito voorkeur preferowany zalecany предпочтительный рекомендуемый "
    "推奨 首选",
    admitted="admitted approved allowed accepted valid validated new zugelassen erlaubt freigegeben admis validé "
    "approuvé admitido aprobado aprovado ammesso approvato toegestaan dopuszczalny допустимый 許容 承認済み",
    deprecated="deprecated superseded obsolete outdated forbidden not-recommended not-approved not-allowed rejected "
    "do-not-use don't-use never-use prohibited banned blacklisted avoid verboten abgelehnt veraltet "
    "gesperrt unzulässig nicht-verwenden nicht-erlaubt nicht-empfohlen interdit déconseillé obsolète "
    "rejeté à-éviter ne-pas-utiliser prohibido desaconsejado obsoleto no-usar proibido vietato "
    "sconsigliato verboden verouderd zabroniony zakazany förbjuden запрещён запрещен запрещено устаревший "
    "禁止 使用禁止 非推奨 禁用 금지",
)
PROPOSED_WORDS = by_word(proposed="proposed pending draft candidate provisional suggested unapproved in-review")
PART_OF_SPEECH_WORDS = by_word(
    noun="noun n proper-noun 名詞 nom substantiv sustantivo",
    verb="verb v 動詞 verbe",
    adjective="adjective adj 形容詞 adjectif",
    adverb="adverb adv 副詞 adverbe",
)
# Excel writes a truth value in the language of Windows.
TRUTHS = by_word(
    true="true yes y x 1 ja oui sí si да wahr vrai verdadero verdadeiro vero waar prawda pravda истина sant sand "
    "sann tosi igaz doğru j sim tak ano evet はい 是 예 ✓ ✔ ☑ ✅ ○",
    false="false no n 0 nein non нет falsch faux falso onwaar fałsz nepravda ложь falskt falsk usann epätosi hamis "
    "yanliş yanlış não nee nej nie ne hayır いいえ 否 아니요 ☐",
)
GENDER_WORDS = by_word(
    masculine="masculine masc m", feminine="feminine fem f", neuter="neuter neutral neut n", other="other common"
)
TYPE_WORDS = {letters_key(name): name for name in TERM_TYPES} | by_word(abbreviation="abbr", acronym="initialism")


def status_of(word: str) -> str:
    """Our status for another tool's word, such as `supersededTerm-admn-sts`; empty when it says nothing."""
    return STATUS_WORDS.get(letters_key(word).removesuffix("admnsts").removesuffix("term"), "")


def part_of_speech_of(word: str) -> str:
    word = letters_key(word)
    return PART_OF_SPEECH_WORDS.get(word, "other") if word else ""


def truth_of(word: str) -> bool | None:
    return {"true": True, "false": False}.get(TRUTHS.get(letters_key(word) or word.strip()[:1], ""))


def is_verdict(word: str) -> bool:
    """Whether it bans or prefers a term, under whatever name its field goes."""
    return len(word) < 40 and status_of(word) in ("preferred", "deprecated")
