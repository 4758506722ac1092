from collections.abc import Callable

from django import forms

from core.errors import UserError
from generation.documents.readers.iso_codes import country_code, language_code


class StatedFactsForm(forms.Form):
    """What the user says of files that do not say it themselves."""

    company = forms.CharField(required=False, max_length=200)
    country = forms.CharField(required=False, max_length=100)
    language = forms.CharField(required=False, max_length=100)
    fiscal_year = forms.IntegerField(required=False, min_value=1900, max_value=2100)

    def _code(self, field: str, lookup: Callable[[str], str]) -> str:
        try:
            return lookup(self.cleaned_data[field]) if self.cleaned_data[field] else ""
        except UserError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_country(self) -> str:
        return self._code("country", country_code)

    def clean_language(self) -> str:
        return self._code("language", language_code)
