"""Each language, from raw sentences to term pairs and highlights."""

import pytest

from tests.mlcore.build.samples import build_from, sentences

TERMS = ["environment variable", "server", "password", "directory", "regular expression"]
FRAMES = ["Delete the {}.", "The {} is missing.", "Please choose a {}.", "This {} is long.", "{}"]
TRANSLATIONS = {
    "zh": ("环境变量,服务器,密码,目录,正则表达式", "删除{}。|缺少{}。|请选择一个{}。|这个{}很长。|{}"),
    "ko": (
        "환경 변수,서버,암호,디렉터리,정규 표현식",
        "{}도 삭제합니다.|{}만 없습니다.|{}에서 선택하세요.|이 {}도 깁니다.|{}",
    ),
    "de": (
        "Umgebungsvariable,Server,Passwort,Verzeichnis,regulärer Ausdruck",
        "Lösche {}.|Ein {} fehlt.|Bitte {} wählen.|Dieses {} ist lang.|{}",
    ),
    "es": (
        "variable de entorno,servidor,contraseña,directorio,expresión regular",
        "Borrar el {}.|Falta el {}.|Elija un {}.|¡Este {} es largo!|{}",
    ),
    "ru": (
        "переменная окружения,сервер,пароль,каталог,регулярное выражение",
        "Удалить {}.|Отсутствует {}.|Выберите {}.|Этот {} длинный.|{}",
    ),
}


@pytest.mark.parametrize("code", TRANSLATIONS)
def test_terms_are_found_and_highlighted(tmp_path, code):
    if code == "ko":
        pytest.importorskip("kiwipiepy")
    terms = list(zip(TRANSLATIONS[code][0].split(","), TERMS, strict=True))
    frames = list(zip(TRANSLATIONS[code][1].split("|"), FRAMES, strict=True))
    build = build_from(tmp_path, sentences(terms, frames), source=code)
    for source, target in terms:
        assert build.graph.translations(source)[0][:2] == (source, target)
        lines = build.concordance.lines(source, target)
        assert [line.source[slice(*line.source_spans[0])] for line in lines] == [source] * len(frames)
