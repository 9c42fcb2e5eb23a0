from mlcore.languages.inflected import InflectedLanguage


class Spanish(InflectedLanguage):
    """Its row says all that there is to say."""
