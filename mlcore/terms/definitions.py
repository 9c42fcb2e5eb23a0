"""Tells a sentence that defines a term: "X is a…", "X means…", "… is called X"."""

import re
from functools import cache
from typing import NamedTuple

from mlcore.languages import Language


class Wording(NamedTuple):
    """Patterns for the words around the term."""

    opening: str
    """May stand before it at the start of the sentence."""
    meaning: str
    """Follows it, and can only be a definition."""
    being: str
    """Follows it, and is mostly one."""
    naming: str = "(?!)"
    """Comes before it at the end of the sentence."""


WORDINGS = {
    "en": Wording(
        "an?|the|(?:the )?(?:term|word)",
        "(?:shall )?means?(?! that| of| for| to)|refers? to|denotes?|stands for|(?:is|are|can be) defined as",
        "(?:is|are) (?:an?|the|any)(?! same| only| following| most| best| first| main| good| very| key| major)",
        "(?:called|known as|referred to as|termed)(?: an?| the)?",
    ),
    "de": Wording(
        "eine?|der|die|das|unter|als|der begriff",
        "bezeichne[tn]|bedeutet(?!,)|versteht man|steht für|(?:ist|sind|wird) definiert als",
        "(?:ist|sind) (?:eine?|der|die|das)",
        "(?:nennt man|heißt|spricht man von)(?: eine[mnr]?)?",
    ),
    "nl": Wording(
        "een|de|het|onder|met|de term",
        "betekent(?! dat)|verstaa[nt]|wordt verstaan|wordt bedoeld|houdt in|staat voor|wordt gedefinieerd",
        "(?:is|zijn) (?:een|de|het)",
        "(?:heet|noemt men|noemen we)(?: een| de| het)?",
    ),
    "fr": Wording(
        "une?|les?|la|l['’]|le terme|on entend par",
        "désignen?t?|signifie(?! qu)|se définit|(?:est|sont) définie?s? (?:comme|par)|s['’]entend",
        "est (?:une?|le|la|l['’](?=\\w))|sont (?:des|les)",
        "(?:appelée?s?|s['’]appelle|dénommée?s?)",
    ),
    "es": Wording(
        "una?|el|las?|los|el término|por",
        "significa(?! que)|se defin(?:e|en) como|se refiere a|se entiende|designa",
        "es (?:una?|el|la)|son (?:los|las|un[oa]s)",
        "(?:se llama|se denomina|se conoce como)",
    ),
    "ca": Wording("una?|els?|la|les|l['’]", "significa(?! que)|es defineix com", "és (?:una?|el|la)", "s['’]anomena"),
    "it": Wording(
        "un[oa]?|il|l[oae]|i|gli|(?:l|un)['’]|il termine|per",
        "significa(?! che)|si intende|si definisce|è definit[oa] come",
        "è (?:un[oa]?|il|l[oa]|(?:l|un)['’](?=\\w))|sono (?:i|gli|le)",
        "(?:si chiama|è dett[oa])",
    ),
    "pt": Wording(
        "uma?|[oa]s?|o termo|por",
        "significa(?! que)|refere-se a|entende-se|designa|é definid[oa] como",
        "é (?:uma?|[oa])|são [oa]s",
        "(?:chama-se|é chamad[oa](?: de)?)",
    ),
    "ro": Wording("un|o|prin", "înseamnă(?! că)|se înțelege|reprezintă", "este (?:un|o)", "se numește"),
    "sv": Wording("en|ett|med", "betyder(?! att)|avses?|definieras som", "är (?:en|ett|den|det)", "kallas"),
    "da": Wording("en|et|ved", "betyder(?!,| at)|forstås|defineres som", "er (?:en|et|den|det)", "kaldes"),
    **dict.fromkeys(
        ["nb", "no"], Wording("en|et|ei|med", "betyr(?! at)|menes|defineres som", "er (?:en|et|ei|den|det)", "kalles")
    ),
    "fi": Wording("termi", "tarkoittaa(?!,)|tarkoitetaan", "on \\w+, (?:joka|jo[lns]\\w+)"),
    "pl": Wording("termin", "oznacza(?!,)|definiuje się jako", "(?:[-–—] )?to|jest to", "nazywa się"),
    "cs": Wording("pojem", "znamená(?!,)|označuje|se rozumí", "je \\w+(?: \\w+)?, kter\\w+", "se nazývá"),
    "ru": Wording(
        "термин|под",
        "означает(?!,)|понима[ею]тся|определяется как|[-–—] это",
        "[–—]|представля[ею]т собой",
        "называ[ею]тся",
    ),
    "uk": Wording("термін|під", "означає(?!,)|розуміють|визначається як|[-–—] це", "[–—]|являє собою", "називається"),
    "el": Wording("ο|η|το|ένας?|μια", "σημαίνει(?! ότι)|ορίζεται", "είναι (?:ένας?|μ[ιί]α|ο|η|το)", "ονομάζεται"),
    "tr": Wording("bir", ",? ?.*(?:anlamına gelir|ifade eder|demektir|olarak tanımlanır)", ",.* bir \\w+[dt][ıiuü]r"),
    **dict.fromkeys(["id", "ms"], Wording("istilah", "berarti(?! bahwa)|didefinisikan", "adalah|ialah|merupakan")),
    "vi": Wording("một", "(?:có )?nghĩa là|được định nghĩa", "là (?:một|các|những)", "được gọi là"),
    "hi": Wording("एक", "का (?:अर्थ|मतलब)|से अभिप्राय", "एक .* है"),
    "ar": Wording("يقصد|مصطلح", "[يت]عني(?! أن)|[يت]عرف بأنها?", "هو|هي|عبارة عن"),
    "he": Wording("המונח", "פירוש[וה]|מוגדרת?", "הוא|היא|הינ[וה]"),
    "ja": Wording("用語", "とは|は.*(?:を意味|を指[しす]|のことで|をいう)", "は.*(?:の一種|ための\\w+で[あす])"),
    "zh": Wording(
        "所谓|所謂",
        "[,，]?(?:是指|指的是|系指|係指|指(?![出示定])|定[义義][为為])",
        "是一[种種个個类類项項]",
        "[称稱][为為]",
    ),
    "ko": Wording(
        "용어", "이?란|이?라 함은|[은는] .*(?:의미|말)(?:한다|합니다)", "[은는] .*(?:일종|하는 \\w+(?:이다|입니다))"
    ),
}
QUOTES = "[\"'«»“”„‘’「」『』\\s]*"
ASIDE = "(?:[(（][^()（）]{1,80}[)）]\\s*|, [^,]{1,60}, )?"
LEAST_EXPLANATION = {True: 15, False: 5}
"""Characters, in a language with spaces and in one without."""
LONGEST_SENTENCE = 600


@cache
def _patterns(language: Language) -> list[re.Pattern[str]]:
    opening, meaning, being, naming = WORDINGS[language.code]
    whole = r"(?:(?<=['’])|(?!\w))" if language.spaced else ""
    patterns = (
        rf"[\W\d]*(?:\w\) )?(?:(?:{opening}){QUOTES}){{0,2}}",
        *(rf"{QUOTES}{ASIDE}(?:{verb}){whole}" for verb in (meaning, being)),
        rf".{{15,}}(?:{naming}){QUOTES}",
        rf"{QUOTES}{ASIDE}\W*",
    )
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


def defining(language: Language, sentence: str, start: int, end: int) -> int:
    """How surely a sentence defines the term at these offsets: 0 if it does not, and up to 3."""
    if language.code not in WORDINGS or len(sentence) > LONGEST_SENTENCE or sentence.rstrip().endswith(("?", "？")):
        return 0
    opening, meaning, being, naming, closing = _patterns(language)
    if opening.fullmatch(sentence, 0, start) and len(sentence) - end >= LEAST_EXPLANATION[language.spaced]:
        return 3 if meaning.match(sentence, end) else 2 if being.match(sentence, end) else 0
    return 1 if closing.fullmatch(sentence, end) and naming.fullmatch(sentence, 0, start) else 0
