from django.urls import path

from releases import views

urlpatterns = [
    path("projects/<int:project_id>/releases/", views.releases, name="releases"),
    path("releases/<int:release_id>/download/", views.download, name="download-release"),
]
