import regex

from mlcore.languages.base import MARKUP, WORD
from mlcore.languages.inflected import InflectedLanguage, word_set

ELISION = r"(?i:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)['’](?=[\w%{<$«\"])"


class French(InflectedLanguage):
    function_words = word_set("""
        a à afin ai ainsi alors après as au aucun aucune auquel aura aurait auront aussi autre autres aux avaient avait
        avant avec avez avoir avons ayant c' ça car ce ceci cela celle celle-ci celles celles-ci celui celui-ci
        cependant certaines certains ces cet cette ceux ceux-ci chacun chacune chaque chez ci comme comment d' dans de
        déjà depuis des dès devez devrait doit doivent donc dont du également elle elles en encore entre es est et
        étaient était étant etc été êtes être eu eux faut ici il ils j' jamais je jusqu' jusque l' la là laquelle le
        lequel les lesquelles lesquels leur leurs lors lorsqu' lorsque lui m' ma mais me même mêmes mes moi moins mon n'
        ne ni nos notre nous on ont ou où par parce parmi pas pendant peu peut peuvent plus plusieurs plutôt pour
        pourquoi pourra pourrait pouvez pouvons puis puisqu' puisque puisse qu' quand que quel quelle quelles quelque
        quelques quels qui quoi quoiqu' s' sa sans se selon sera serait seront ses si sinon soient soit sommes son sont
        sous suis sur t' ta tandis tant te tel telle telles tels tes toi ton toujours tous tout toute toutefois toutes
        très trop tu un une vers veuillez via voici vos votre vous y
    """)
    linking_words = word_set("de d' du des à au aux en la l' par sans sous")
    loose_words = word_set("la l' du")
    general_words = word_set("""
        actuel actuelle ancien ancienne courant courante courants dernier dernière deux deuxième différentes différents
        disponible disponibles donné donnée exemple exemples existant existante fourni fournie nouveau nouveaux nouvel
        nouvelle nouvelles précédent précédente premier première second seconde sélectionné sélectionnée sélectionnés
        seul seule spécifié spécifiée suivant suivante suivantes suivants supplémentaire supplémentaires trois troisième
    """)
    noun_markers_before = word_set("le la les l' un une des du au aux ce cet cette ces chaque son sa ses votre vos")
    token_pattern = regex.compile(rf"{MARKUP}|{ELISION}|{WORD}|\S")
    endings = (
        ("noun", ("tion", "sion", "ité", "age", "ance", "ence", "isme", "eur", "ure", "logie")),
        ("adverb", ("amment", "emment", "iquement", "ellement", "alement", "ivement", "eusement")),
        ("verb", ("iser", "ifier", "quer", "uter", "rmer", "yer", "éer", "ir", "ndre", "uire", "ettre")),
        ("adjective", ("eux", "ible", "if")),
    )
