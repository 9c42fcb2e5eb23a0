"""Terms that are there though something clings to them, and words that only seem to be terms."""

import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.consistency.prose import masked
from tests.mlcore.consistency.test_checking import findings, kinds, sense, written


@pytest.mark.parametrize(
    ("language", "term", "right", "wrong"),
    [
        ("de", "hinzufügen", "Fügen Sie ihn hinzu.|Um ihn hinzuzufügen|Er ist hinzugefügt", "Fügen Sie ihn ein."),
        ("de", "auswählen", "Wählen Sie ihn aus und warten Sie.|Wähle ihn aus, bitte", "Wählen Sie aus der Liste."),
        ("de", "anmelden", "Melden Sie sich an.|Er meldet sich erneut an", "Melden Sie sich ab."),
        ("de", "abbrechen", "Er bricht den Vorgang ab.|Es wurde abgebrochen.", "Er beendet den Vorgang."),
        ("nl", "toevoegen", "Voeg een printer toe.|Om toe te voegen|Hij is toegevoegd.", "Voeg een printer in."),
        ("nl", "opslaan", "Sla het bestand op.|Het is opgeslagen.", "Bewaar het bestand op de schijf."),
        ("sv", "lägga till", "Lägg till en skrivare.|Lägg inte till den.", "Infoga en skrivare."),
        ("da", "logge ind", "Log ind her.|Han logger dig ind.", "Tilmeld dig her."),
        ("hu", "hozzáad", "Adjon hozzá egy nyomtatót.|Hozzáadja a nyomtatót.", "Töröljön egy nyomtatót."),
        ("hu", "kiválaszt", "Válassza ki a mappát.|Nem választ ki mappát.", "Jelölje ki a mappát."),
        ("zh", "用户", "请输入用户名。|多用户模式", "请输入使用者名称。"),
        ("zh-TW", "檔案", "檔案名稱太長。", "文件名稱太長。"),
        ("zh", "值", "恢复默认值。", "恢复默认设置。"),
        ("ja", "設定", "設定値を保存します。|再設定します。", "構成を保存します。"),
        ("ja", "開く", "ファイルを開きます。|開いてください。|開けません。|開かない", "ファイルを開始します。"),
        ("ja", "読み込む", "読み込んでいます。|読み込みました。|読み込めません", "ロードしています。"),
        ("ja", "削除する", "削除しました。|削除できません。|削除されます", "消去しました。"),
        ("ja", "閉じる", "閉じてください。|閉じました。", "閉鎖しました。"),
        ("ja", "新しい", "新しく作ります。", "新規に作ります。"),
        ("ja", "ログ", "ログを見る", "プログラムを見る"),
        ("fa", "فایل", "فایلتان را باز کنید.|فایل‌هایش را ببندید.|فایلی نیست.", "سند را باز کنید."),
        ("fa", "پوشه", "پوشه‌هایتان را باز کنید.|پوشه‌ام را باز کن.|پوشهٔ شما", "پوشش را باز کنید."),
        ("fa", "حساب کاربری", "حساب کاربری‌تان را ببندید.|حساب‌های کاربری شما", "اکانت را ببندید."),
        ("he", "קובץ", "פתח את הקובץ.|ובקובץ הזה|מהקבצים שלך|קובציך נשמרו", "פתח את המסמך."),
        ("he", "תיקייה", "פתח את התיקייה.|בתיקיות שלך|תיקייתך ריקה", "פתח את הספרייה."),
        ("he", "שם משתמש", "הזן את שם המשתמש.|ושם המשתמש שלך", "הזן את הכינוי."),
        ("ar", "ملف", "افتح الملف.|وبملفاتك|للملف|ملفهم هنا", "افتح المستند."),
        ("ar", "طابعة", "أضف طابعتك.|بالطابعات", "أضف جهازك."),
        ("ar", "كلمة المرور", "أدخل كلمة مرورك.|وكلمات المرور", "أدخل الرمز السري."),
        ("ur", "فائل", "فائلیں کھولیں۔|فائلوں کو کھولیں۔", "دستاویز کھولیں۔"),
        ("id", "berkas", "Buka berkasnya.|Buka berkas-berkas itu.", "Buka dokumennya."),
        ("bn", "ফাইল", "ফাইলটি খুলুন।|ফাইলগুলির নাম", "নথিটি খুলুন।"),
        ("tr", "dosya", "Dosyanızı açın.|Dosyalarınızdan biri", "Belgenizi açın."),
        ("fi", "tiedosto", "Avaa tiedostosi.|Tiedostoissanne on virhe", "Avaa asiakirjasi."),
        ("it", "utente", "Il nome dell'utente", "Il nome dell'operatore"),
        ("es", "guardar", "Debe guardarlo ahora.|Guárdelo ahora.", "Debe salvarlo ahora."),
        ("th", "ไฟล์", "ชื่อไฟล์ยาวเกินไป", "ชื่อแฟ้มยาวเกินไป"),
    ],
)  # fmt: skip
def test_a_translation_is_there_whatever_is_attached_or_stands_apart(language, term, right, wrong):
    targets = [*right.split("|"), wrong]
    found = kinds(f"en {language}", [sense("thing")], [sense(term)], *(("Use the thing", each) for each in targets))
    assert [target for target, kind in zip(targets, found, strict=True) if kind] == [wrong]


@pytest.mark.parametrize(
    ("language", "term", "text", "found"),
    [
        ("he", "קובץ", "פתח את הקובץ", ["הקובץ"]),
        ("fa", "فایل", "فایلتان را باز کنید", ["فایلتان"]),
        ("en", "folder", "Open %sfolder%s, %1$sfolder%2$s, {0}folder{1} and <b>folder</b>", ["folder"] * 4),
        ("en", "folder", "Open {folder}, %(folder)s, {{ folder }} and <a class='folder'>", []),
        ("en", "invoice", "In_voice, In&voice, In~voice, _Invoice", ["In_voice", "In&voice", "In~voice", "_Invoice"]),
        ("ru", "папка", "Новая па_пка, па&пки", ["па_пка", "па&пки"]),
        ("en", "support", "support@example.org, www.example.org/support, example.org/support", []),
        ("en", "support", "me@support.example.org, ftp://example.org/support", []),
        ("ja", "サポート", "https://example.org/helpのサポート", ["サポート"]),
    ],
)  # fmt: skip
def test_terms_are_found_in_prose_and_nowhere_else(language, term, text, found):
    assert written(language, term, text) == found


@pytest.mark.parametrize(
    "address", ["https://example.org/rechnung", "rechnung@example.org", "www.rechnung.de", "rechnung.example.com"]
)
def test_a_word_in_an_address_is_no_translation(address):
    pair = f"Pay the invoice at {address} now.", f"Zahlen Sie die Faktura unter {address} ein."
    assert kinds("en de", [sense("invoice")], [sense("Rechnung")], pair) == ["missing"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"a %s{}<>@./&~_é語", "%1$s", "www.", "http://", "x.org", "%(n)s"])).map("".join))
def test_masking_keeps_every_offset_and_can_be_repeated(text):
    assert len(masked(text)) == len(text) == len(masked(masked(text)))


PIECES = {"de": "ungen", "nl": "toe", "ru": "ка", "ar": "ال", "he": "וה", "ja": "開き", "zh": "用户"}


@pytest.mark.parametrize(
    ("language", "joint", "length"),
    [*((language, joint, 3000) for language in PIECES for joint in ("", "-")), ("ar", ".", 24_000)],
)
def test_a_long_word_costs_the_check_memory_in_step_with_its_length(language, joint, length):
    letters = PIECES[language]

    def check(length):
        word = (letters + joint) * (length // len(letters + joint))
        return findings(
            f"{language} {language}", [sense(letters * 2)], [sense("x" + letters)], (f"{letters * 2} {word}", word)
        )

    check(100)  # loads the word lists
    tracemalloc.start()
    try:
        check(length)
        assert tracemalloc.get_traced_memory()[1] < 2500 * length
    finally:
        tracemalloc.stop()
