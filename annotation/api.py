from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.db import transaction
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import queue
from annotation.access import joined_study, study_of_assignment
from annotation.cards import card_for
from annotation.models import Label, Seat
from core.projects.access import signed_in


class JudgmentSerializer(serializers.Serializer[dict[str, Any]]):
    def get_fields(self) -> dict[str, Any]:
        # Declared here because `label` is also an attribute of every serializer.
        unknown = {"invalid_choice": f"The label must be {' or '.join(Label.values)}."}
        return {
            "label": serializers.ChoiceField(Label.values, error_messages=unknown),
            "revise": serializers.BooleanField(default=False),
        }


def _next_card(seat: Seat) -> dict[str, Any] | None:
    assignment = queue.next_assignment(seat)
    return asdict(card_for(assignment)) if assignment else None


@api_view(["POST"])
def next_item(request: Request, study_id: int) -> Response:
    study, _ = joined_study(signed_in(request), study_id)
    with transaction.atomic():
        card = _next_card(queue.take_seat(study, signed_in(request)))
    return Response(card, status=200 if card else 204)


@api_view(["POST"])
def judgment(request: Request, assignment_id: UUID) -> Response:
    study, blind = study_of_assignment(signed_in(request), assignment_id)
    sent = JudgmentSerializer(data=request.data)
    sent.is_valid(raise_exception=True)
    with transaction.atomic():
        seat = queue.take_seat(study, signed_in(request))
        try:
            queue.judge(seat, assignment_id, blind=blind, **sent.validated_data)
        except queue.NotStored as error:
            return Response({"detail": str(error)}, status=409)
        return Response({"label": sent.validated_data["label"], "next": _next_card(seat)})
