from django.urls import path

from generation.documents import views as documents
from generation.items import views as items
from generation.pipeline import views as pipeline

urlpatterns = [
    path("projects/<int:project_id>/documents/", documents.documents, name="documents"),
    path("uploads/<int:job_id>/", documents.upload, name="upload"),
    path("documents/<int:document_id>/", documents.document, name="document"),
    path("projects/<int:project_id>/runs/", pipeline.runs, name="runs"),
    path("runs/<int:run_id>/", pipeline.run, name="run"),
    path("runs/<int:run_id>/items/", pipeline.run_items, name="run-items"),
    path("projects/<int:project_id>/items/", items.items, name="items"),
    path("items/<int:item_id>/", items.item, name="item"),
]
