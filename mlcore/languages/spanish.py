from mlcore.languages.inflected import InflectedLanguage, word_set


class Spanish(InflectedLanguage):
    function_words = word_set("""
        a además al algo algún alguna algunas alguno algunos ante antes aquel aquella aquí así aún aunque cada como cómo
        con contra cual cuál cuales cualquier cuando cuándo cuya cuyo de debe deben del desde después donde dónde
        durante e el él ella ellas ello ellos en entonces entre era es esa esas ese eso esos esta está están estar estas
        este esté esto estos etc fue fueron ha haber había han hacia has hasta hay haya he la las le les lo los más me
        mediante menos mi mientras mis misma mismo muy ni ningún ninguna no nos nuestra nuestro nunca o otra otras otro
        otros para pero podrá podría por porque puede pueden puedes que qué quien se sea sean según ser será serán si sí
        sido siempre sin sino sobre son su sus tal también tan tanto te tiene tienen toda todas todo todos tras tu tus u
        un una unas uno unos usted y ya yo
    """)
    linking_words = word_set("de del a al en la por sin")
    loose_words = word_set("la del al")
    general_words = word_set("""
        actual adicional anterior diferentes disponible dos ejemplo especificada especificado nueva nuevas nuevo nuevos
        primer primera segunda segundo seleccionada seleccionado siguiente siguientes tres última último varias varios
    """)
    noun_markers_before = word_set("el la los las un una unos unas del al este esta estos estas cada su sus")
    endings = (
        ("noun", ("ción", "sión", "dad", "miento", "aje", "ncia", "ismo", "dor", "ura")),
        ("adverb", ("mente",)),
        ("verb", ("ar", "er", "ir")),
        ("adjective", ("oso", "ible", "ico")),
    )
