from django.urls import path

from annotation import api
from annotation.views import review, studies

urlpatterns = [
    path("projects/<int:project_id>/studies/", studies.studies, name="studies"),
    path("studies/<int:study_id>/", studies.study, name="study"),
    path("studies/<int:study_id>/close/", studies.close, name="close-study"),
    path("studies/<int:study_id>/figures/<slug:name>.<slug:file_format>", studies.figure, name="figure"),
    path("studies/<int:study_id>/rates.<slug:file_format>", studies.rates, name="study-rates"),
    path("studies/<int:study_id>/labels.<slug:file_format>", studies.labels, name="study-labels"),
    path("review/<int:study_id>/", review.review, name="review"),
    path("review/<int:study_id>/back/", review.back, name="review-back"),
    path("review/<int:study_id>/back/<uuid:assignment_id>/", review.back, name="review-back"),
    path("review/<int:study_id>/languages/", review.languages, name="review-languages"),
    path("review/source/<uuid:assignment_id>/", review.source, name="review-source"),
    path("review/judge/<uuid:assignment_id>/", review.judge, name="judge"),
    path("api/studies/<int:study_id>/next/", api.next_item, name="api-next"),
    path("api/assignments/<uuid:assignment_id>/judgment/", api.judgment, name="api-judgment"),
]
