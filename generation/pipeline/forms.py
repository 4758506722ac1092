from django import forms

from core.errors import UserError
from core.llm.budget import Price
from core.llm.endpoints import EMBEDDED_MODEL
from core.projects.models import Project, User
from core.text import LANGUAGE_NAMES
from generation.pipeline.models import Run
from generation.pipeline.planning import Plan, plan_run
from generation.pipeline.recipes import RECIPES
from generation.pipeline.services import start_run

MOST_ITEMS = 10_000_000


class RunForm(forms.Form):
    recipe = forms.ChoiceField(
        choices=[(name, f"{name}: {recipe.summary}") for name, recipe in RECIPES.items()],
        initial="quote",
        widget=forms.RadioSelect,
    )
    model = forms.CharField(
        required=False,
        max_length=300,
        help_text=f"Empty for none, a model's name at the server's OpenAI endpoint, or {EMBEDDED_MODEL}",
        widget=forms.TextInput({"list": "models", "autocomplete": "off"}),
    )
    language = forms.ChoiceField(choices=[("", "The recipe's default"), *LANGUAGE_NAMES.items()], required=False)
    per_document = forms.IntegerField(label="Items per document", required=False, min_value=1, max_value=1000)
    items = forms.IntegerField(label="Most items in all", required=False, min_value=1, max_value=MOST_ITEMS)
    concurrency = forms.IntegerField(label="Calls at once", required=False, min_value=1, max_value=1000)
    input_price = forms.FloatField(label="USD per million tokens in", required=False, min_value=0)
    output_price = forms.FloatField(label="USD per million tokens out", required=False, min_value=0)
    budget = forms.FloatField(label="Budget, USD", required=False, min_value=0, help_text="Needs both prices.")

    def details(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in ("recipe", "model")]

    def has_details(self) -> bool:
        return any(field.value() for field in self.details())

    def _price(self) -> Price | None:
        prices = self.cleaned_data["input_price"], self.cleaned_data["output_price"]
        return None if None in prices else Price(*prices)

    def plan(self, project: Project) -> Plan:
        fields = ("recipe", "model", "language", "per_document", "items")
        plan = plan_run(project=project, **{field: self.cleaned_data[field] for field in fields})
        if plan.endpoint and self.cleaned_data["budget"] is not None and self._price() is None:
            raise UserError(f"A budget needs the price of {plan.model}, in dollars for a million tokens in and out.")
        return plan

    def start(self, plan: Plan, actor: User | None = None, *, skip_failures: bool = False) -> Run:
        terms = {name: self.cleaned_data[name] for name in ("concurrency", "budget")}
        return start_run(plan, price=self._price(), skip_failures=skip_failures, actor=actor, **terms)
