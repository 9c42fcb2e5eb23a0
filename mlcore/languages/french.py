from mlcore.languages.inflected import InflectedLanguage


class French(InflectedLanguage):
    """Its row says all that there is to say."""
